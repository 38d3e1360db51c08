import * as fc from "fast-check";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { toYaml } from "../terminal/print.ts";
import { splitSections } from "./documents.ts";
import { forEachObject } from "./objects.ts";

function parseText(text) {
  const problems = [];
  const objects = [];
  const report = ({ line, message }) => problems.push(`${line}: ${message}`);
  for (const section of splitSections({ file: "f", text }))
    forEachObject(section, report, (fileObject) => objects.push(fileObject));
  return { objects, problems };
}

const pod = "apiVersion: v1\nkind: Pod\n";
const aliasBomb = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join("\n");

test.each([
  ["kind: Pod\nmetadata: {name: a}", "1: the object has no apiVersion"],
  ["---\napiVersion: v1\nKind: Pod\nspec: {}", "2: the object has no kind"],
  ["apiVersion: classgate.io/v1alpha1\nkind: ClassPolicy", "use classgate.dev/v1alpha1"],
  ["apiVersion: v1\nkind: pod", '2: kind "pod" must be spelt Pod'],
  [
    "kind: Deployment\napiVersion: extensions/v1beta1",
    '2: Kubernetes has no Deployment in "extensions/v1beta1": use apps/v1',
  ],
  [`${pod}metadata:\n  labels:\n    team: no`, "5: metadata.labels.team must be a string: YAML parses it as false"],
  [
    `${pod}metadata:\n  namespace: {{ .Release.Namespace }}`,
    "4: metadata.namespace must be a string: render templates first",
  ],
  [`${pod}metadata:\n  labels: [a]`, "4: metadata.labels must be a map"],
  ["apiVersion: v1\nkind: List\nitems: {}", "3: items must be a list"],
  [`${pod}---\nError: chart not found\n  at x: y`, "5: is not valid YAML or JSON: bad indentation"],
  [`${pod}---\njust words`, "4: expected an object, but found a scalar"],
  [`${pod}spec: [1,\n\n\n`, "3: is not valid YAML or JSON: unexpected end"],
  [`{{- if .Values.on }}\n${pod}`, "check the output of `helm template`"],
  [`${pod}<<<<<<< HEAD\na: 1\n=======\n`, "merge conflict markers"],
  [`${pod}args: [cat, -]`, "put a lone - in quotes"],
  ["apiVersion: apps/v1\nkind: Deploymnet", '2: kind "Deploymnet" must be spelt Deployment'],
  ["apiVersion: v1\nkind: Ｐod", "must consist of ASCII letters"],
  [`\`\`\`yaml\n${pod}`, "remove Markdown's"],
  ["apiVersion:\u00a0v1\nkind: Pod", "no-break spaces"],
  [`a: &a 1\n---\n${pod}b: *a`, '5: is not valid YAML or JSON: unidentified alias "a"'],
  [`${pod}spec: &a {b: *a}`, "1: its aliases are cyclic"],
  [`${pod}a0: &a0 x\n${aliasBomb}`, "or expand to over 20 values"],
  [`${pod}spec: ${"[".repeat(100_000)}`, "3: is not valid YAML or JSON: nesting exceeded"],
])("reports a file that cannot be evaluated: %#", (text, message) => {
  expect(parseText(text).problems).toEqual([expect.stringContaining(message)]);
});

test.each([
  "replicas: 3\nimage: {tag: latest}",
  "apiVersion: v2\nname: chart",
  "kind: Kustomization\nmetadata: {name: a}",
  "- {op: add, path: /spec, value: 1}",
  "# only a comment",
  "apiVersion: v1\nkind: Node",
  "apiVersion: kubeflow.org/v1\nkind: Notebook",
  "apiVersion: scheduling.sigs.k8s.io/v1alpha1\nkind: PodGroup",
  "apiVersion: v1\nkind: List\nitems:",
])("ignores a document that has no governed object: %j", (text) => {
  const { objects, problems } = parseText(text);
  expect([objects.filter(({ resource }) => resource), problems]).toEqual([[], []]);
});

test("a kind of the same name in another project's group is unrelated", () => {
  const { objects } = parseText(
    "apiVersion: networking.istio.io/v1\nkind: Gateway\n---\napiVersion: gateway.networking.k8s.io/v1\nkind: Gateway",
  );
  expect(objects.map(({ resource }) => resource)).toEqual([undefined, "gateways"]);
});

test("an absent, merged or aliased field has the line of its nearest ancestor in the source", () => {
  const [{ getLocation }] = parseText(
    `${pod}base: &base\n  a: 1\nspec:\n  <<: *base\n  b: 1\n  b: 2\n  list:\n  -\n  - c: 1\nother: *base\n`,
  ).objects;
  const paths = [
    ["spec", "absent"],
    ["spec", "a"],
    ["spec", "b"],
    ["spec", "list", 1, "c"],
    ["other", "a"],
    ["absent"],
  ];
  expect(paths.map((path) => getLocation(path).line)).toEqual([5, 5, 8, 11, 12, 1]);
});

test("a field's line is the line of its key, in any layout", async () => {
  const word = fc.constantFrom("a", "b", "name", "no", "x: y", "two\nlines");
  const step = fc.oneof(fc.constantFrom("a", "b", "c"), fc.nat(2));
  const filler = fc.oneof(
    word,
    fc.constant(null),
    fc.dictionary(word, word, { noNullPrototype: true }),
    fc.array(word),
  );
  const layouts = [
    (value) => dump(value, { noRefs: true }),
    (value) => dump(value, { noRefs: true, noArrayIndent: true, flowLevel: 4 }).replaceAll("\n", "\r\n"),
    (value) => JSON.stringify(value, null, 2),
  ];
  await fc.assert(
    fc.property(
      fc.array(step, { maxLength: 5 }),
      filler,
      fc.constantFrom(...layouts),
      fc.nat(3),
      (path, other, serialize, before) => {
        const spec = path.reduceRight(
          (inner, key) =>
            typeof key === "number" ? [...Array(key).fill(other), inner, other] : { y: other, [key]: inner, z: other },
          { first: other, needle: "x" },
        );
        const list = { apiVersion: "v1", kind: "List", items: [{ apiVersion: "v1", kind: "Pod", spec }] };
        const text = `${"# nothing\n---\n".repeat(before)}${serialize(list)}`;
        const { line } = parseText(text).objects[0].getLocation(["spec", ...path, "needle"]);
        expect(text.split("\n")[line - 1]).toContain("needle");
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});

test("a List yields the same objects as its items do as documents, in any layout", async () => {
  const inner = { apiVersion: "v1", kind: "Secret" };
  const item = fc.record(
    {
      items: fc.constant({ items: [inner] }),
      apiVersion: fc.constant("v1"),
      kind: fc.constantFrom("Pod", "ConfigMap"),
      spec: fc.constantFrom(inner, [inner], "items", "a && b"),
    },
    { requiredKeys: ["apiVersion", "kind"], noNullPrototype: true },
  );
  const layouts = [dump, (value) => dump(value, { noRefs: true, flowLevel: 2 }), JSON.stringify];
  await fc.assert(
    fc.property(fc.array(fc.option(item)), fc.constantFrom(...layouts), (items, serialize) => {
      const { objects, problems } = parseText(serialize({ apiVersion: "v1", items, kind: "List", metadata: inner }));
      expect([objects.map(({ object }) => object), problems]).toEqual([items.filter(Boolean), []]);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("a List's item is emitted before the rest is parsed", () => {
  const { objects, problems } = parseText("items:\n- {apiVersion: v1, kind: Pod}\n- kind: Pod\n  apiVersion: v1\n- [");
  expect([objects.map(({ getLocation }) => getLocation([]).line), problems.length]).toEqual([[2, 3], 1]);
});

test("strings round-trip through toYaml and the parser", async () => {
  const numeric = fc.string({ unit: fc.constantFrom(..."0189_.+-xXoObBeEfyN:<~"), maxLength: 5 });
  await fc.assert(
    fc.property(fc.dictionary(numeric, numeric, { noNullPrototype: true }), (spec) => {
      const object = { apiVersion: "v1", kind: "Pod", spec: { ...spec, a: "1_000", b: "0X1F", c: 7, d: 1.5 } };
      expect(parseText(toYaml(object)).objects[0].object).toEqual(object);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test("a randomly mutated file yields objects or problems, and never throws", async () => {
  const text = `${pod}metadata: &m\n  name: "a"\nspec:\n  <<: *m\n  list: [1, {a: b}]\n---\n{"kind": "List", "apiVersion": "v1", "items": []}\n`;
  const edit = fc.tuple(
    fc.nat(text.length),
    fc.nat(5),
    fc.constantFrom(..."{}[]&*!|>-?:,#%\"'\n\t \0", "<<: ", "!!binary ", "!%zz "),
  );
  await fc.assert(
    fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
      const mutated = edits.reduce(
        (all, [offset, deleteCount, added]) => all.slice(0, offset) + added + all.slice(offset + deleteCount),
        text,
      );
      for (const problem of parseText(mutated).problems) expect(problem).toMatch(/^[1-9]\d*: /);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test.each([pod, "items: []\n"])("a document over the limit is rejected: %j", (prefix) => {
  const { objects, problems } = parseText(`${prefix}# ${"x".repeat(128 << 20)}\na: 1`);
  expect([objects, problems]).toEqual([[], ["1: the document exceeds 128 MiB: split it into several"]]);
});
