/** @module-tag long */
// The API server reads a namespace's labels again for each webhook entry. So a namespace that moves to an earlier entry
// while a request is being matched matches none of them.
import { afterAll, beforeAll, expect, test } from "vitest";
import { Loop } from "../harness/loop.ts";
import {
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Sandbox,
  startTestSandbox,
  tenantLabel,
} from "../harness/mod.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";

const RELABEL_DURATION_MS = 30_000;
const names = Array.from({ length: 40 }, (_, index) => `team-${index + 10}`);

let sandbox: Sandbox;

beforeAll(async () => {
  sandbox = await startTestSandbox({ presets: ["compact"] });
  const objects = names.flatMap((name) => [
    buildPriorityClass(name),
    buildTenant(name, { priorityClasses: { allowed: [name] } }),
  ]);
  for (const object of [buildPriorityClass("forbidden"), ...objects, buildNamespace("moving", names[0])])
    await expectSuccess(sandbox.api.create(object));
  await waitForRoutes(sandbox);
});
afterAll(() => sandbox?.stop());

test("a class that neither Tenant allows is denied while its namespace moves between them", async () => {
  const { api } = sandbox;
  const responseCounts = new Map<string, number>();
  const create = async () => {
    const { status, body } = await api.create(buildPod("moving", { priorityClassName: "forbidden" }));
    const responseKey = `${status} ${body.reason}`;
    responseCounts.set(responseKey, (responseCounts.get(responseKey) ?? 0) + 1);
  };
  const loops = Array.from({ length: 8 }, () => new Loop(create).start());
  for (let count = 0, end = Date.now() + RELABEL_DURATION_MS; Date.now() < end; count++) {
    const labels = { [tenantLabel]: names.at(count % 2 ? 0 : -1) };
    await expectSuccess(api.patch(buildNamespace("moving"), { metadata: { labels } }));
  }
  await Promise.all(loops.map((loop) => loop.stop()));

  expect(Object.fromEntries(responseCounts)).toEqual({ "403 Forbidden": expect.any(Number) });
  expect((await expectSuccess(api.request("GET", "/api/v1/namespaces/moving/pods"))).items).toEqual([]);
});
