import { setTimeout as sleep } from "node:timers/promises";
import { getStreamDetails, waitForFailoverState } from "../harness/fault-controls.ts";
import {
  defaultServices,
  type Replica,
  type Sandbox,
  type SandboxOptions,
  sendHttpRequest,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { Random } from "../harness/random.ts";
import { getReport, waitForRoutes } from "../harness/wait-for-routes.ts";
import { AuditLedger } from "./audit-ledger.ts";
import { Checker } from "./checker.ts";
import { ClusterMutator } from "./cluster-mutator.ts";
import type { Fault, FaultContext } from "./fault.ts";
import { QuotaChecker } from "./quota-checker.ts";

export interface CampaignOptions {
  seed: string;
  /** Drawn without replacement: each occurs once before any repeats. Slow faults are only in the last pass. */
  faults: readonly Fault[];
  count: number;
  /** The maximum number of concurrent faults. */
  together: number;
  /** The maximum lag of a replica behind the API server while no fault affects it. */
  lagMs: number;
  report?(line: string): void;
}

export interface CampaignResult extends Readonly<Checker["counts"]>, Readonly<QuotaChecker["counts"]> {
  faults: number;
  writes: number;
  auditEvents: number;
  violations: string[];
}

/** A silent watch must be replaced within three minutes, and nothing else may take longer to recover. */
const RECOVERY_TIMEOUT_MS = 180_000;
const WARM_UP_MS = 1500;

export const presets = ["full", "compact"] as const;
export type Preset = (typeof presets)[number];

/** Two replicas of each service and, in the full installation, three NATS servers. */
export function startRedundantSandbox(preset: Preset, options: SandboxOptions): Promise<Sandbox> {
  const replicas = {
    nats: 3,
    ...Object.fromEntries([...defaultServices, "routes", "quota"].map((service) => [service, 2])),
  };
  const layout = preset === "compact" ? { presets: [preset], proxy: ["admission"] } : { proxy: ["watcher", "routes"] };
  return startTestSandbox({ replicas, services: undefined, ...layout, ...options });
}

/** Injects faults in rounds while policy changes and reviews continue. Stops at the first violation. */
export async function runCampaign(sandbox: Sandbox, options: CampaignOptions): Promise<CampaignResult> {
  const random = new Random(options.seed);
  const world = new ClusterMutator(sandbox, random.fork("world"));
  const ledger = new AuditLedger(sandbox);
  let hasNativeDefaults = false;
  const checker = new Checker({
    sandbox,
    history: world.history,
    random: random.fork("reviews"),
    lagMs: options.lagMs,
    hasNativeDefaults: () => hasNativeDefaults,
    onDecision: (...decision) => ledger.expect(...decision),
  });
  const quotaChecker = new QuotaChecker(sandbox, random.fork("quota"), checker.violations);
  let injectedCount = 0;
  try {
    await quotaChecker.populate();
    await world.populate();
    await waitForRecovery({ sandbox, world });
    hasNativeDefaults = (await getReport(sandbox.api))?.nativeDefaults === "on";
    options.report?.(`native defaults are ${hasNativeDefaults ? "on" : "off"}`);
    for (const round of generateRounds(options, random)) {
      const context = { sandbox, world, checker, quotaChecker, ledger, random: random.fork(`round ${injectedCount}`) };
      options.report?.(`${injectedCount + round.length}/${options.count} ${round.map(({ name }) => name).join(" + ")}`);
      const recoveryMs = await runRound(round, context);
      await ledger.waitUntilStored();
      injectedCount += round.length;
      options.report?.(`    consistent with the API server ${(recoveryMs / 1000).toFixed(1)} s after the round ended`);
      if (checker.violations.length > 0) break;
    }
    await ledger.verify();
    await quotaChecker.verifyCapacity(RECOVERY_TIMEOUT_MS);
    const { lateRoutes } = checker.counts;
    if (lateRoutes > world.writes / 100)
      throw new Error(`${lateRoutes} pods were handled by stale routes in ${world.writes} changes`);
  } catch (error) {
    checker.violations.push((error as Error).message);
    await checker.stop();
    void world.changes.stop().catch(() => {});
  }
  await quotaChecker.close();
  const { violations } = checker;
  const counts = { ...checker.counts, ...quotaChecker.counts };
  return { faults: injectedCount, writes: world.writes, ...counts, auditEvents: ledger.verifiedCount, violations };
}

function* generateRounds(options: CampaignOptions, random: Random): Generator<Fault[]> {
  const { faults, count } = options;
  const fastFaults = faults.filter(({ slow }) => !slow);
  const fastCount = fastFaults.length > 0 ? Math.max(0, count - faults.length) : 0;
  yield* drawRounds({ ...options, faults: fastFaults, count: fastCount }, random);
  yield* drawRounds({ ...options, count: count - fastCount }, random);
}

function* drawRounds({ faults, count, together }: CampaignOptions, random: Random): Generator<Fault[]> {
  let pool: Fault[] = [];
  for (let remainingCount = count; remainingCount > 0;) {
    if (pool.length === 0) pool = random.shuffle(faults);
    const size = Math.min(remainingCount, random.nextInteger(Math.ceil(together / 2), together));
    const round: Fault[] = [];
    for (const fault of pool) {
      const hasConflict = round.some(({ targets }) => targets.some((target) => fault.targets.includes(target)));
      if (round.length < size && !hasConflict) round.push(fault);
    }
    pool = pool.filter((fault) => !round.includes(fault));
    remainingCount -= round.length;
    yield round;
  }
}

/** Injects the faults of `round`. Returns the milliseconds from their end until the caches equal the API server. */
async function runRound(round: readonly Fault[], context: FaultContext): Promise<number> {
  const { sandbox, world, checker, quotaChecker, random } = context;
  const targets = round.flatMap((fault) => fault.targets);
  const listTargetReplicas = (fault: Fault): Replica[] =>
    fault.targets.flatMap((it) => (it === "api" ? [] : sandbox.listReplicas(it)));
  const prepared = [];
  for (const fault of round) {
    const inject = await fault.prepare({ ...context, random: random.fork(fault.name) });
    prepared.push({ fault, inject, delay: random.nextInteger(0, 1500) });
  }

  world.changes.start();
  checker.start();
  quotaChecker.start();
  await sleep(WARM_UP_MS);
  for (const target of targets) checker.disrupted.set(target, performance.now());
  const cleanUps = await Promise.all(
    prepared.map(async ({ fault, inject, delay }) => {
      await sleep(delay);
      const cleanUp = await inject();
      for (const replica of listTargetReplicas(fault)) replica.launch();
      return cleanUp;
    }),
  );

  // Changes and reviews continue during the recovery, where errors are most likely.
  const endedAt = performance.now();
  const exited = sandbox.processes.filter((it) => !it.running && it !== sandbox.controlPlane.controllerManager);
  for (const server of exited) throw new Error(`${await server.waitForExit()} No fault had stopped it.`);
  await Promise.all(round.flatMap(listTargetReplicas).map((replica) => replica.waitUntilReady()));
  await sleep(1000);
  await world.changes.stop();
  await waitUntil(() => world.compare(), {
    what: "the policy caches to equal the API server",
    timeout: RECOVERY_TIMEOUT_MS,
    interval: 250,
  });
  const recoveryMs = performance.now() - endedAt;
  await Promise.all([checker.stop(), quotaChecker.stop()]);
  await waitForRecovery(context);
  await quotaChecker.waitForRecount(RECOVERY_TIMEOUT_MS);
  for (const cleanUp of cleanUps) await cleanUp?.();
  if (cleanUps.some(Boolean)) await waitForRecovery(context);
  checker.disrupted.clear();
  checker.excused.clear();
  return recoveryMs;
}

/**
 * Waits until a change reaches the routes and admission (through NATS if installed, and without an uncached read),
 * and until every stream has three current replicas.
 */
async function waitForRecovery({ sandbox, world }: Pick<FaultContext, "sandbox" | "world">): Promise<void> {
  const hasBus = sandbox.listReplicas("nats").length > 0;
  if (hasBus) await waitForFailoverState(sandbox, false, RECOVERY_TIMEOUT_MS);
  await world.touchEachResource();
  await waitUntil(() => world.compare(), {
    what: "changes to propagate again",
    timeout: RECOVERY_TIMEOUT_MS,
    interval: 100,
  });
  await waitUntil(() => waitForRoutes(sandbox), { what: "the routes", timeout: RECOVERY_TIMEOUT_MS });
  if (!hasBus) return;
  const isReplicated = async () =>
    (await getStreamDetails(sandbox)).every(({ cluster }) => cluster.leader) &&
    (await Promise.all(sandbox.listReplicas("nats").map(isCurrent))).every(Boolean);
  await waitUntil(isReplicated, { what: "NATS to catch up", timeout: RECOVERY_TIMEOUT_MS, interval: 250 });
}

async function isCurrent(server: Replica): Promise<boolean> {
  return (await sendHttpRequest(`${server.healthUrl}/healthz`)).status === 200;
}
