import { expectSuccess, type Json, type Manifest, type Sandbox, waitUntil } from "./mod.ts";

/** Applies the ClassQuota `quota`, and returns it once it is Ready and the API server calls its webhook entries. */
export async function createReadyQuota(sandbox: Sandbox, quota: Manifest, timeout?: number): Promise<Json> {
  const stored = await expectSuccess(sandbox.api.apply(quota));
  const { metadata } = stored;
  const isReady = async () => {
    const { status } = await expectSuccess(sandbox.api.get(quota));
    const ready = status?.conditions?.find(({ type }: Json) => type === "Ready");
    return ready?.status === "True" && ready.observedGeneration === metadata.generation;
  };
  await waitUntil(isReady, { what: `ClassQuota ${metadata.name} to be Ready`, interval: 200, timeout });
  await sandbox.waitForAdmissionConfig();
  return stored;
}
