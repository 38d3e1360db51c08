import { onTestFinished } from "vitest";
import { type ApiClient, expectSuccess, type Manifest, waitUntil } from "./mod.ts";

/** Creates `objects` in order. */
export async function createObjects(api: ApiClient, ...objects: Manifest[]): Promise<void> {
  for (const object of objects) await expectSuccess(api.create(object));
}

/** Creates `objects` in order, and deletes them in reverse order after the current test. */
export async function createTemporaryObjects(api: ApiClient, ...objects: Manifest[]): Promise<void> {
  for (const object of objects) {
    await expectSuccess(api.create(object));
    onTestFinished(() => forceDelete(api, object));
  }
}

/** Deletes `object` if it exists, and removes its finalizers. A namespace's objects must have been deleted. */
export async function forceDelete(api: ApiClient, object: Manifest): Promise<void> {
  const isDeleted = async () => {
    await api.delete(object);
    const { status, body } = await api.patch(object, { metadata: { finalizers: null } });
    if (status === 200 && object.kind === "Namespace")
      await api.replace({ ...body, spec: { finalizers: [] } }, { subresource: "finalize" });
    return status === 404;
  };
  await waitUntil(isDeleted, { what: `the deletion of ${object.kind} ${object.metadata.name}` });
}
