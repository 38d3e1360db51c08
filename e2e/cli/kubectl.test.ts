// Differential tests of the manifest parser, with kubectl as the reference.
import { expect, test } from "vitest";
import { splitSections } from "../../packages/cli/src/manifests/documents.ts";
import { forEachObject } from "../../packages/cli/src/manifests/objects.ts";
import { runProcess } from "../harness/cli.ts";
import { findPrograms } from "../harness/mod.ts";

const head = "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a}\n";
const json = JSON.stringify({
  apiVersion: "example.com/v1",
  kind: "Sample",
  metadata: { name: "}\n{" },
  s: "\ud83d\ude00\t/",
});

const bodies = [
  "s: [y, N, on, OFF, yes, No, yEs, true, ~, null, Null, nULL, '', =, <<]",
  "s: [010, 08, 0o10, 0x1F, -0x1f, 0b11, 1_000, 1:30, 1e3, 1.5e+3, .5, +1, 1., 1.2.3, 1e41234, _1, 100m, 2024-01-02, -x, .]",
  "s: {on: 1, n: 2, 010: 3, __proto__: {a: 1}, constructor: 2}",
  "s: {a: 1, a: 2}",
  "b: &b {a: 1, c: 1}\ns: {a: 2, <<: *b, c: 2}",
  "b: &b {a: 1}\nc: &c {a: 3, __proto__: {x: 1}}\ns: {<<: [*b, *c]}\nt:\n  <<: *b\n  <<: *c\nu: {z: 0, a: 0, <<: [*b, *c]}\nv: {'<<': *b}",
  "s: !Ref 12\nt: !!binary aGk=\nu: !x {a: 1}\nv: !!str 12\nw: !!int '12'\nx: !y [1]",
  's:\n  a: [\n  1,\n  2\n  ]\n  b: "x\ny"',
  "s: |\n  ---\n  text\nt:\t>-\n  a\n  b\n",
];

test.each([
  ["scalars, keys, merges, tags and loose indentation", bodies.map((body) => `${head}${body}\n`).join("--- # next\n")],
  ["separators", `---\n\n---\n# nothing\n---#close\n${head}---   \r\n\uFEFF${head}---`],
  [
    "lists",
    `apiVersion: v1\nkind: PodList\nitems: [{metadata: {name: p}}]\n---\napiVersion: v1\nkind: List\nitems: [${json}]\n`,
  ],
  [
    "a stream of JSON objects",
    `${json}\n\n${JSON.stringify(JSON.parse(json), null, "\t")}\n${json.replace('/"', '\\/"')}`,
  ],
])("reads %s as kubectl does", async (_, text) => {
  const { kubectl } = await findPrograms(["kubectl"]);
  const args = ["patch", "--local", "-f", "-", "--type=merge", "-p", "{}", "-o", "jsonpath={@}{'\\n'}"];
  const { stdout, stderr } = await runProcess(kubectl, args, { input: text });
  expect(stderr).toBe("");

  const parsed = [];
  const report = ({ message }) => expect.fail(message);
  for (const section of splitSections({ file: "sample", text }))
    forEachObject(section, report, (each) => parsed.push(each));
  const expected = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(parsed.map(({ kind, object }) => JSON.parse(JSON.stringify({ apiVersion: "v1", kind, ...object })))).toEqual(
    expected,
  );
});
