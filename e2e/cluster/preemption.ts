import { expect, onTestFinished } from "vitest";
import { expectCreateDenied } from "../harness/expectations.ts";
import { buildClassGrant, expectSuccess, type Json, waitUntil } from "../harness/mod.ts";
import { waitUntilApplied } from "../harness/run-case.ts";
import type { Cluster } from "./cluster.ts";
import { buildRunnablePod } from "./tenants.ts";

const EXTENDED_RESOURCE = "example.com/seat";

/** The cluster has one unit of an extended resource. A pod of tenant gas uses it, and pods of tenant oil request it. */
export async function checkPreemption(cluster: Cluster): Promise<void> {
  const { api } = cluster;
  const node = await waitUntil(async () => (await cluster.listNodes()).find(({ spec }) => !spec.taints) ?? false);
  const quantities = { [EXTENDED_RESOURCE]: "1" };
  await expectSuccess(
    api.patch(node, { status: { capacity: quantities, allocatable: quantities } }, { subresource: "status" }),
  );
  const createResourcePod = (namespaceName: string, priorityClassName: string) => {
    const resources = { limits: quantities };
    const pod = buildRunnablePod(cluster, namespaceName, { priorityClassName }, { resources });
    onTestFinished(() => cluster.remove([pod]));
    return pod;
  };
  const findCondition = ({ status }: Json, type: string) => status.conditions?.find((each: Json) => each.type === type);

  const victim = await expectSuccess(api.create(createResourcePod("gas", "silver")));
  await cluster.waitUntilRunning(victim);

  await expectCreateDenied(api, createResourcePod("oil", "gold"), ['"gold" is not allowed', "oil"]);
  const pendingPod = await expectSuccess(api.create(createResourcePod("oil", "silver")));
  await waitUntil(async () => {
    expect(findCondition(await expectSuccess(api.get(pendingPod)), "PodScheduled")).toMatchObject({
      reason: "Unschedulable",
      message: expect.stringContaining("No preemption victims found"),
    });
  });
  const currentVictim = await expectSuccess(api.get(victim));
  expect([currentVictim.status.phase, currentVictim.metadata.deletionTimestamp]).toEqual(["Running", undefined]);

  const grant = await expectSuccess(
    api.create(buildClassGrant("launch", { tenants: ["oil"], priorityClasses: ["gold"], reason: "Launch" })),
  );
  onTestFinished(() => cluster.remove([grant]));
  await waitUntilApplied(api, grant, cluster.settled);
  await cluster.waitUntilRunning(await expectSuccess(api.create(createResourcePod("oil", "gold"))));
  expect((await api.get(victim)).status).toBe(404);
  const query = { fieldSelector: `involvedObject.name=${victim.metadata.name},reason=Preempted` };
  await waitUntil(async () =>
    expect((await expectSuccess(api.list("v1", "Event", "gas", { query }))).items).toHaveLength(1),
  );
}
