/** `npm run chaos`: injects faults into a real installation, and checks every response against a model. */
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { parseFlags } from "../harness/mod.ts";
import { presets, runCampaign, startRedundantSandbox } from "./campaign.ts";
import { listFaults } from "./faults.ts";

const usage = `npm run chaos -- [options]
  --seed TEXT      the same seed gives the same faults in the same order (default: random)
  --faults N       how many to inject (200)
  --preset NAME    full (default) or compact
  --together N     the maximum number of concurrent faults (3)
  --lag SECONDS    the maximum lag of a replica that no fault affects (1)
  --only REGEX     only the faults whose names match
  --runtime NAME   deno (default) or node
  --native VALUE   global.nativeDefaults: auto (default), true or false`;

const schema = z.object({
  seed: z.string().default(randomBytes(4).toString("hex")),
  faults: z.coerce.number().int().positive().default(200),
  preset: z.enum(presets).default("full"),
  together: z.coerce.number().int().positive().default(3),
  lag: z.coerce.number().positive().default(1),
  only: z.string().default(""),
  runtime: z.enum(["deno", "node"]).default("deno"),
  native: z.union([z.literal("auto"), z.stringbool()]).default("auto"),
});

const options = parseFlags(schema, usage);
const faults = listFaults(options.preset);
const selectedFaults = faults.filter(({ name }) => new RegExp(options.only).test(name));
if (selectedFaults.length === 0) {
  console.error(`--only matches none of:\n  ${faults.map(({ name }) => name).join("\n  ")}`);
  process.exit(2);
}

console.log(
  `Seed ${options.seed}: the ${options.preset} installation on ${options.runtime}, with a lag of at most ${options.lag} s.`,
);
const dir = mkdtempSync(join(tmpdir(), "classgate-chaos-"));
const values = { global: { nativeDefaults: options.native } };
const sandbox = await startRedundantSandbox(options.preset, { runtime: options.runtime, dir, values });
const { violations, ...counts } = await runCampaign(sandbox, {
  seed: options.seed,
  faults: selectedFaults,
  count: options.faults,
  together: options.together,
  lagMs: options.lag * 1000,
  report: (line) => console.log(new Date().toISOString().slice(11, 23), line),
});
await sandbox.stop();

console.table(counts);
if (violations.length === 0) {
  rmSync(dir, { recursive: true });
  console.log(`Seed ${options.seed}: no incorrect response, no quota exceeded, and no acknowledged audit event lost.`);
} else {
  console.error(violations.slice(0, 20).join("\n"));
  console.error(`Seed ${options.seed} produced ${violations.length} violations. The logs are in ${join(dir, "logs")}.`);
}
process.exit(violations.length === 0 ? 0 : 1);
