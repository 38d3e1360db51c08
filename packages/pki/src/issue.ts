import { createPrivateKey, webcrypto } from "node:crypto";
import type { Extension } from "@peculiar/x509";

/** A certificate and its PKCS #8 private key, both as PEM. */
export interface Credential {
  readonly cert: string;
  readonly key: string;
}

export type CertificateUsage = "server" | "client";

export interface CaOptions {
  readonly commonName: string;
  /** Kubernetes reads a client's groups from these. */
  readonly organizations?: readonly string[];
  /** By default five minutes ago, for peers whose clocks are behind. */
  readonly notBefore?: Date;
  /** By default a year from now. */
  readonly notAfter?: Date;
}

export interface CertificateOptions extends CaOptions {
  readonly usages: readonly CertificateUsage[];
  readonly dnsNames?: readonly string[];
  readonly ipAddresses?: readonly string[];
}

type X509 = typeof import("@peculiar/x509");

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const CLOCK_SKEW_MS = 5 * 60 * 1000;
const YEAR_MS = 365 * 24 * 60 * 60 * 1000;

/** Returns a self-signed CA that can sign leaf certificates, but no intermediate CAs. */
export async function createCa(options: CaOptions): Promise<Credential> {
  const x509 = await loadLibrary();
  return await createCertificate(x509, options, [
    new x509.BasicConstraintsExtension(true, 0, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
  ]);
}

/** Returns a new key and a certificate for it, signed by `ca`. */
export async function issueCertificate(ca: Credential, options: CertificateOptions): Promise<Credential> {
  const x509 = await loadLibrary();
  const names = [
    ...(options.dnsNames ?? []).map((value) => ({ type: "dns" as const, value })),
    ...(options.ipAddresses ?? []).map((value) => ({ type: "ip" as const, value })),
  ];
  const extensions = [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    new x509.ExtendedKeyUsageExtension(options.usages.map((usage) => x509.ExtendedKeyUsage[`${usage}Auth`])),
    await x509.AuthorityKeyIdentifierExtension.create(new x509.X509Certificate(ca.cert).publicKey),
    ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
  ];
  return await createCertificate(x509, options, extensions, ca);
}

async function createCertificate(
  x509: X509,
  options: CaOptions,
  extensions: readonly Extension[],
  ca?: Credential,
): Promise<Credential> {
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const subject = new x509.Name([
    ...(options.organizations ?? []).map((organization) => ({ O: [{ utf8String: organization }] })),
    { CN: [{ utf8String: options.commonName }] },
  ]);
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: ca ? new x509.X509Certificate(ca.cert).subjectName : subject,
    notBefore: options.notBefore ?? new Date(Date.now() - CLOCK_SKEW_MS),
    notAfter: options.notAfter ?? new Date(Date.now() + YEAR_MS),
    publicKey: keys.publicKey,
    signingKey: ca ? await importSigningKey(ca) : keys.privateKey,
    signingAlgorithm: algorithm,
    extensions: [...extensions, await x509.SubjectKeyIdentifierExtension.create(keys.publicKey)],
  });
  const key = x509.PemConverter.encode(await webcrypto.subtle.exportKey("pkcs8", keys.privateKey), "PRIVATE KEY");
  return { cert: `${certificate.toString("pem")}\n`, key: `${key}\n` };
}

function importSigningKey(ca: Credential): Promise<webcrypto.CryptoKey> {
  const der = createPrivateKey(ca.key).export({ type: "pkcs8", format: "der" });
  return webcrypto.subtle.importKey("pkcs8", der, algorithm, false, ["sign"]);
}

/** The library needs a global polyfill first, which importing this package must not install. */
async function loadLibrary(): Promise<X509> {
  await import("reflect-metadata");
  return await import("@peculiar/x509");
}
