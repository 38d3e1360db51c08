import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createTemporaryDirectory, writeFiles } from "../harness/cli.ts";
import { ClusterClient } from "./client.ts";
import { parseImageName, readTargetFromEnv } from "./target.ts";

test("KUBECONFIG never chooses the cluster", () => {
  expect(readTargetFromEnv({ KUBECONFIG: "mine" })).toBeUndefined();
  for (const kubeconfig of [undefined, ""]) {
    const env = { KUBECONFIG: "mine", CLASSGATE_CLUSTER_KUBECONFIG: kubeconfig, CLASSGATE_CLUSTER_IMAGE: "a:b" };
    expect(() => readTargetFromEnv(env)).toThrow("Set CLASSGATE_CLUSTER_KUBECONFIG");
  }
  expect(() => readTargetFromEnv({ CLASSGATE_CLUSTER_KUBECONFIG: "spare" })).toThrow("Set CLASSGATE_CLUSTER_IMAGE");
});

test("a kubeconfig that is missing or names no context is rejected", async () => {
  const directory = writeFiles(createTemporaryDirectory(), { empty: "" });
  onTestFinished(() => rmSync(directory, { recursive: true }));
  await expect(ClusterClient.from(join(directory, "missing"))).rejects.toThrow("cannot read the kubeconfig");
  await expect(ClusterClient.from(join(directory, "empty"))).rejects.toThrow("no Kubernetes cluster is configured");
});

test("an image needs a tag", () => {
  expect(parseImageName("localhost:5000/classgate:v1.2")).toEqual({
    repository: "localhost:5000/classgate",
    tag: "v1.2",
  });
  for (const name of ["classgate", "localhost:5000/classgate", "classgate@sha256:00"]) {
    expect(() => parseImageName(name)).toThrow("REPOSITORY:TAG");
  }
});
