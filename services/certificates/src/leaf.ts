import { issueCertificate } from "@classgate/pki";
import * as z from "zod";
import type { CaState } from "./ca.ts";
import { isRenewalDue, isSignedBy, parseValidCertificate, type SecretData } from "./pem.ts";

export const leafSchema = z.strictObject({
  secret: z.string().regex(/^[-.a-z0-9]+$/),
  commonName: z.string().min(1).max(64),
  dnsNames: z.array(z.string().min(1)),
  ipAddresses: z.array(z.union([z.ipv4(), z.ipv6()])),
  usages: z.array(z.enum(["server", "client"])).min(1),
});

/** A certificate to maintain in a Secret. */
export type LeafSpec = z.infer<typeof leafSchema>;

export interface LeafState {
  readonly files: SecretData;
  /** True if renewal was requested by annotation. */
  readonly renew: boolean;
}

/** Returns why the Secret needs a new certificate at `now`, or undefined if it does not. */
export function getIssueReason(leaf: LeafSpec, state: LeafState, ca: CaState, now: number): string | undefined {
  const certificate = parseValidCertificate(state.files, now);
  if (!certificate || !isSignedBy(certificate, ca.caBundle, now)) return "it has no usable certificate";
  // Peers may not trust the signer yet, so a valid certificate is kept until the next stage.
  if (ca.stage === "trusting") return undefined;
  if (!isSignedBy(certificate, ca.signer.cert, now)) return "the CA was rotated";
  if (state.files["request.json"] !== JSON.stringify(leaf)) return "its names or usages changed";
  if (state.renew) return "renewal was requested";
  return isRenewalDue(certificate, now) ? "two thirds of its lifetime have passed" : undefined;
}

export async function issueLeaf(leaf: LeafSpec, ca: CaState, notAfter: number): Promise<SecretData> {
  const { cert, key } = await issueCertificate(ca.signer, { ...leaf, notAfter: new Date(notAfter) });
  return { "tls.crt": cert, "tls.key": key, "ca.crt": ca.caBundle, "request.json": JSON.stringify(leaf) };
}
