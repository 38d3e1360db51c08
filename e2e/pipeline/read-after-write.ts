import { expect } from "vitest";
import {
  buildNamespace,
  buildTenant,
  createUniqueName,
  expectSuccess,
  ReviewClient,
  type Sandbox,
} from "../harness/mod.ts";

/**
 * Each round creates a Tenant and a namespace and sends reviews immediately, then allows a class and uses it
 * immediately. Consecutive reviews go to different replicas. `concurrency` rounds run at a time.
 */
export async function runReadAfterWriteRounds(sandbox: Sandbox, rounds: number, concurrency: number) {
  const clients = sandbox.listReplicas("admission").map((replica) => new ReviewClient(sandbox, replica));
  let startedCount = 0;
  const runRound = async (index: number) => {
    const [one, other] = index % 2 ? clients : clients.toReversed();
    const name = createUniqueName("first");
    const manifest = buildTenant(name, { priorityClasses: { default: "silver" } });
    await expectSuccess(sandbox.api.create(manifest));
    await expectSuccess(sandbox.api.create(buildNamespace(name, name)));
    const [defaulted, denied] = await Promise.all([one.defaultPod(name), other.validatePod(name, "gold")]);
    expect(defaulted).toMatchObject({ code: 200, applied: "silver" });
    expect(denied).toMatchObject({ code: 403, message: expect.stringContaining(`not allowed for tenant "${name}"`) });

    await expectSuccess(sandbox.api.patch(manifest, { spec: { priorityClasses: { allowed: ["gold"] } } }));
    expect(await one.validatePod(name, "gold")).toMatchObject({ code: 200 });
  };
  await Promise.all(
    Array.from({ length: concurrency }, async () => {
      while (startedCount < rounds) await runRound(startedCount++);
    }),
  );
  for (const client of clients) client.close();
}
