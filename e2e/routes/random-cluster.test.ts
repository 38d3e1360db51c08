import { classKinds, toEntry } from "@classgate/policy";
import { expect, test } from "vitest";
import { getRuleSchema } from "../../packages/policy/src/rules/rule.ts";
import { Random } from "../harness/random.ts";
import { generateCluster } from "./random-cluster.ts";

// Routes are compared with the resolver only on what these clusters contain.
test("the random clusters have rules for every kind of class, with every field", () => {
  const random = new Random("coverage");
  const rules = Array.from({ length: 50 }, () => generateCluster(random, "w").rules)
    .flat()
    .filter(({ kind }) => kind === "ClassPolicy")
    .flatMap((policy) => Object.entries(toEntry("classpolicies", policy, "team").rules));
  expect(new Set(rules.map(([resource]) => resource))).toEqual(new Set(classKinds.map(({ resource }) => resource)));
  const fields = new Set([...rules.flatMap(([, rule]) => Object.keys(rule)), "invalid"]);
  expect(fields).toEqual(new Set(Object.keys(getRuleSchema().shape)));
});
