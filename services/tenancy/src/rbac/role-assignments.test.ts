import { expect, test } from "vitest";
import { assignRoles, DEFAULT_ROLES } from "./role-assignments.ts";

test.each([
  [undefined, DEFAULT_ROLES, DEFAULT_ROLES, []],
  [undefined, ["admin", "cluster-admin"], ["admin"], []],
  [[], DEFAULT_ROLES, [], []],
  [["view", "admin"], DEFAULT_ROLES, ["admin"], ["view"]],
  [["admin", "capsule-namespace-deleter"], DEFAULT_ROLES, DEFAULT_ROLES, []],
  [["admin", "capsule-namespace-deleter"], ["admin"], ["admin"], []],
  [["capsule-namespace-deleter"], ["capsule-namespace-deleter"], ["capsule-namespace-deleter"], []],
])("an owner who names %j, where %j are listed, gets %j and is denied %j", (clusterRoles, listed, roles, denied) => {
  const { granted, withheld } = assignRoles([{ kind: "User", name: "alice", clusterRoles }], listed);
  expect([[...granted.keys()], withheld]).toEqual([roles, denied]);
});

test("each owner is one subject, in a form that the API server accepts", () => {
  const owners = [
    { kind: "User", name: "ops" },
    { kind: "Group", name: "ops" },
    { kind: "User", name: "ops" },
    { kind: "ServiceAccount", name: "system:serviceaccount:ci:deployer" },
    { kind: "ServiceAccount", name: "system:serviceaccount:ci:Not_A_Name" },
  ];
  const apiGroup = "rbac.authorization.k8s.io";
  expect(assignRoles(owners, ["admin"]).granted.get("admin")).toEqual([
    { kind: "User", apiGroup, name: "ops" },
    { kind: "Group", apiGroup, name: "ops" },
    { kind: "ServiceAccount", namespace: "ci", name: "deployer" },
    { kind: "User", apiGroup, name: "system:serviceaccount:ci:Not_A_Name" },
  ]);
});
