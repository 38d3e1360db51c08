export { type CertificateOptions, type Credential, createCa, issueCertificate } from "./issue.ts";
