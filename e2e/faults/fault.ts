import { setTimeout as sleep } from "node:timers/promises";
import type { Sandbox } from "../harness/mod.ts";
import type { Random } from "../harness/random.ts";
import type { AuditLedger } from "./audit-ledger.ts";
import type { Checker, FaultTarget } from "./checker.ts";
import type { ClusterMutator } from "./cluster-mutator.ts";
import type { QuotaChecker } from "./quota-checker.ts";

/** After this time, a standby controller has acquired the Lease. */
export const LEASE_MS = 16_000;

export interface FaultContext {
  sandbox: Sandbox;
  world: ClusterMutator;
  checker: Checker;
  quotaChecker: QuotaChecker;
  ledger: AuditLedger;
  random: Random;
}

type CleanUp = () => Promise<void>;
/** May leave its cause in place and return a cleanup function. The system must then recover before the cleanup. */
type Injection = () => Promise<CleanUp | undefined> | Promise<void>;

export interface Fault {
  name: string;
  /** Faults that run together have different targets. */
  targets: readonly FaultTarget[];
  /** It takes minutes, or leaves etcd so large that later faults do. */
  slow?: true;
  /** Selects the replica while the system is healthy, and returns the injection. The runner restarts killed processes. */
  prepare(context: FaultContext): Promise<Injection> | Injection;
}

/** Returns a fault that needs no preparation. */
export function defineFault(
  name: string,
  target: FaultTarget | FaultTarget[],
  run: (context: FaultContext) => ReturnType<Injection>,
): Fault {
  return { name, targets: [target].flat(), prepare: (context) => () => run(context) };
}

export function defineSlowFault(...args: Parameters<typeof defineFault>): Fault {
  return { ...defineFault(...args), slow: true };
}

/** Sleeps for a random time. About half of the time it is long enough for a standby to take over before the fault ends. */
export function sleepDuringFault(random: Random, takeoverMs = 5000): Promise<void> {
  return sleep(random.nextBoolean(50) ? random.nextInteger(200, 3000) : takeoverMs + random.nextInteger(500, 2500));
}
