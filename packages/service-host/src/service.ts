/** The interface between a service and the process that hosts it. */

import { type Config, type Settings, setting } from "@classgate/config";
import type { Hono } from "hono";
import type pino from "pino";
import type { Registry } from "prom-client";
import * as z from "zod";

export type Logger = pino.Logger;

/** The settings of every process. */
export const hostSettings = {
  host: z.string().default("127.0.0.1"),
  healthPort: setting.port().default(8080),
  logLevel: z.enum(["debug", "info", "warn", "error"]).default("info"),
  shutdownDelay: setting.seconds().default(0),
};

/** A running service's context. Readiness, the health port and the shutdown are shared by the whole process. */
export interface Service<S extends Settings = Record<never, never>> {
  readonly name: string;
  readonly config: Config<S> & Config<typeof hostSettings>;
  readonly log: Logger;
  readonly registry: Registry;
  /** The application on the health port. */
  readonly health: Hono;
  /** Aborted as soon as the process receives a termination signal. It keeps serving for the shutdown delay. */
  readonly draining: AbortSignal;
  /** Adds a readiness check. /readyz reports `waitingFor` while `check` returns false. */
  addReadinessCheck(waitingFor: string, check: () => boolean): void;
  /** Adds a shutdown step. Steps run sequentially, in reverse order of registration. */
  onStop(step: () => unknown): void;
  /** Runs `work` until its shutdown step, which aborts `signal` and awaits it. A failure ends the process. */
  spawn(work: (signal: AbortSignal) => Promise<void>): void;
}

/** A service opens no connection itself: the host injects the dependencies `D`. */
export interface ServiceDefinition<S extends Settings, D = unknown> {
  readonly name: string;
  readonly settings: S;
  /** The process is not ready before this has settled. */
  start(dependencies: D & { readonly service: Service<S> }): void | Promise<void>;
}
