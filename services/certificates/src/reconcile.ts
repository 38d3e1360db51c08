import { isDeepStrictEqual } from "node:util";
import { getErrorMessage } from "@classgate/async";
import type { Logger } from "@classgate/service-host";
import {
  advanceCaRotation,
  type CaState,
  parseCaState,
  type RotationTiming,
  serializeCaState,
  startCaRotation,
} from "./ca.ts";
import { getIssueReason, issueLeaf, type LeafSpec } from "./leaf.ts";
import { getExpiryTime, isSignedBy, parseValidCertificate, type SecretData } from "./pem.ts";
import type { StoredSecret } from "./secrets.ts";

export const CA_SECRET = "classgate-ca";

export interface ReconcileContext extends Omit<RotationTiming, "now"> {
  readonly leaves: readonly LeafSpec[];
  readonly certificateLifetimeMs: number;
  readonly log: Pick<Logger, "info">;
  getTime(): number;
  readSecret(name: string): Promise<StoredSecret>;
  /** Sets the `caBundle` of every webhook to `caBundle`. */
  injectCaBundle(caBundle: string): Promise<void>;
  onExpiry(secret: string, at: number): void;
}

/**
 * Updates the CA, the webhooks' CA bundles and every certificate, and writes nothing if they are current. All state is
 * in the Secrets, so a reconcile may be interrupted anywhere. A failing step blocks only the progress of a CA rotation.
 */
export async function reconcileCertificates(context: ReconcileContext): Promise<void> {
  const { ca, secret } = await reconcileCa(context);
  const results = await Promise.allSettled([
    context.injectCaBundle(ca.caBundle),
    ...context.leaves.map((leaf) => reconcileLeaf(context, leaf, ca)),
  ]);
  const failures = results.flatMap((result) => (result.status === "rejected" ? [getErrorMessage(result.reason)] : []));
  if (failures.length > 0) throw new Error(failures.join("; "));
  if (ca.stage !== "steady" && ca.distributedAt === undefined) {
    await secret.write(serializeCaState({ ...ca, distributedAt: context.getTime() }), { renewed: false });
  }
}

async function reconcileCa(context: ReconcileContext): Promise<{ ca: CaState; secret: StoredSecret }> {
  const timing = { ...context, now: context.getTime() };
  let secret = await context.readSecret(CA_SECRET);
  const stored = parseCaState(secret.files, timing.now);
  const ca = stored
    ? await advanceCaRotation(stored, secret.renew, timing)
    : await startCaRotation(await findCaBundleInUse(context), timing);
  if (ca !== stored) {
    secret = await secret.write(serializeCaState(ca), { renewed: true });
    context.log.info({ stage: ca.stage }, "the CA entered a rotation stage");
  }
  reportExpiry(context, CA_SECRET, secret.files);
  return { ca, secret };
}

/** Returns the bundle of a valid leaf, or "". If the CA's key is lost, its certificates are replaced in stages, as in a rotation. */
async function findCaBundleInUse({ leaves, readSecret, getTime }: ReconcileContext): Promise<string> {
  for (const leaf of leaves) {
    const { files } = await readSecret(leaf.secret);
    const certificate = parseValidCertificate(files, getTime());
    const caBundle = files["ca.crt"] ?? "";
    if (certificate && isSignedBy(certificate, caBundle, getTime())) return caBundle;
  }
  return "";
}

async function reconcileLeaf(context: ReconcileContext, leaf: LeafSpec, ca: CaState): Promise<void> {
  const now = context.getTime();
  const secret = await context.readSecret(leaf.secret);
  const reason = getIssueReason(leaf, secret, ca, now);
  const files = reason
    ? await issueLeaf(leaf, ca, now + context.certificateLifetimeMs)
    : { ...secret.files, "ca.crt": ca.caBundle };
  if (!isDeepStrictEqual(files, secret.files)) await secret.write(files, { renewed: reason !== undefined });
  if (reason) context.log.info({ secret: leaf.secret, reason }, "issued a certificate");
  reportExpiry(context, leaf.secret, files);
}

function reportExpiry({ onExpiry, getTime }: ReconcileContext, secret: string, files: SecretData): void {
  const certificate = parseValidCertificate(files, getTime());
  if (certificate) onExpiry(secret, getExpiryTime(certificate));
}
