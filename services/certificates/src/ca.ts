import { type Credential, createCa } from "@classgate/pki";
import { isRenewalDue, parseValidCertificate, type SecretData } from "./pem.ts";

/**
 * A CA is rotated in stages, so that no peer ever receives a certificate that it does not trust:
 *
 *   trusting  the new CA is added to every bundle, and certificates are unchanged
 *   signing   certificates are reissued, and the old CA is still trusted
 *   steady    only the new CA is trusted
 *
 * A stage ends one overlap after it was written everywhere, so that kubelets can propagate it to the pods.
 */
export type RotationStage = "trusting" | "signing" | "steady";

export interface CaState {
  readonly signer: Credential;
  readonly stage: RotationStage;
  /** The PEM bundle that all peers must trust. */
  readonly caBundle: string;
  /** When this stage had been written everywhere. */
  readonly distributedAt?: number;
}

export interface RotationTiming {
  readonly now: number;
  readonly authorityLifetimeMs: number;
  readonly overlapMs: number;
}

/** Returns the CA stored in `files`, or undefined if it is missing, corrupt or expired. */
export function parseCaState(files: SecretData, now: number): CaState | undefined {
  const { "tls.crt": cert = "", "tls.key": key = "", "ca.crt": caBundle = "", stage } = files;
  if (!parseValidCertificate(files, now)?.ca) return undefined;
  const signer = { cert, key };
  if ((stage !== "trusting" && stage !== "signing") || !caBundle.includes(cert)) {
    return { signer, stage: "steady", caBundle: cert };
  }
  const distributedAt = Date.parse(files["distributed-at"] ?? "");
  return { signer, stage, caBundle, ...(distributedAt && { distributedAt }) };
}

export function serializeCaState({ signer, stage, caBundle, distributedAt }: CaState): SecretData {
  const files = { "tls.crt": signer.cert, "tls.key": signer.key, "ca.crt": caBundle, stage };
  return distributedAt ? { ...files, "distributed-at": new Date(distributedAt).toISOString() } : files;
}

/** Returns the state with a new CA, which is added to `caBundle`. */
export async function startCaRotation(
  caBundle: string,
  { now, authorityLifetimeMs }: RotationTiming,
): Promise<CaState> {
  const signer = await createCa({
    // Verifiers look an issuer up by name, and some try only the first that they find.
    commonName: `classgate ${new Date(now).toISOString()}`,
    notAfter: new Date(now + authorityLifetimeMs),
  });
  return { signer, stage: caBundle ? "trusting" : "steady", caBundle: signer.cert + caBundle };
}

/** Returns the desired CA state at `timing.now`, which is `ca` itself if nothing is due. */
export async function advanceCaRotation(ca: CaState, renew: boolean, timing: RotationTiming): Promise<CaState> {
  const { signer, stage, caBundle, distributedAt } = ca;
  const certificate = parseValidCertificate(serializeCaState(ca), timing.now);
  if (renew || !certificate || isRenewalDue(certificate, timing.now)) return await startCaRotation(caBundle, timing);
  if (distributedAt === undefined || timing.now < distributedAt + timing.overlapMs) return ca;
  return stage === "trusting"
    ? { signer, stage: "signing", caBundle }
    : { signer, stage: "steady", caBundle: signer.cert };
}
