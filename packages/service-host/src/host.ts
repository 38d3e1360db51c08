/** A process that runs one service or several: its configuration, log, health port and graceful shutdown. */

import { sleep } from "@classgate/async";
import { ConfigError, type Environment, parseConfig, type Settings } from "@classgate/config";
import { pino } from "pino";
import { Registry } from "prom-client";
import { createHealthApp, type HealthOptions, serveHealth } from "./health.ts";
import { registerSampledGauge } from "./metrics.ts";
import { hostSettings, type Logger, type Service, type ServiceDefinition } from "./service.ts";

/** Leaves a margin under Kubernetes' default grace period of 30 s, after a shutdown delay of a few seconds. */
const STOP_TIMEOUT_MS = 20_000;

/** The process, as seen by its `main.ts`. It owns the resources that its services share, such as a connection. */
export interface Host<S extends Settings> extends Service<S> {
  /**
   * Starts a service, whose settings must be among the host's. A service whose name differs from the host's logs under its
   * own name, and its metrics get that name as the label `component`, so that two services can use one metric name.
   */
  run<T extends Settings, D>(
    this: Service<NoInfer<T>>,
    definition: ServiceDefinition<T, D>,
    dependencies: NoInfer<D>,
  ): Promise<void>;
}

export interface HostOptions<S extends Settings> {
  readonly name: string;
  readonly env: Environment;
  /** The settings of every service and dependency, so that one error names all that are invalid. */
  readonly settings: S;
  /** Creates the dependencies and runs the services. */
  start(host: Host<S>): void | Promise<void>;
}

/** Installs the signal handlers, serves the health port and calls `start`. Resolves once the process has started. */
export async function runService<S extends Settings>({ name, env, settings, start }: HostOptions<S>): Promise<void> {
  const rootLog = createLogger();
  const log = rootLog.child({ service: name });
  const exitWithError = (err: unknown): never => {
    if (err instanceof ConfigError) log.fatal(`bad configuration: ${err.message}`);
    else log.fatal({ err }, "cannot continue");
    process.exit(err instanceof ConfigError ? 2 : 1);
  };

  try {
    const config = parseConfig({ ...hostSettings, ...settings }, env) as Service<S>["config"];
    rootLog.level = config.logLevel;
    let started = false;
    const draining = new AbortController();
    const stopSteps: (() => unknown)[] = [];
    const stop = async (): Promise<void> => {
      if (draining.signal.aborted) return;
      draining.abort();
      log.info("stopping");
      // The delay lets clients notice that the process is not ready. A process that was never ready has no clients.
      if (started) await sleep(config.shutdownDelay * 1000);
      setTimeout(() => exitWithError(new Error(`shutdown timed out after ${STOP_TIMEOUT_MS} ms`)), STOP_TIMEOUT_MS);
      while (stopSteps.length > 0) await stopSteps.pop()?.();
      process.exit(0);
    };
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop().catch(exitWithError));

    const conditions: HealthOptions["conditions"][number][] = [{ waitingFor: "start-up", check: () => started }];
    const registry = new Registry();
    // prom-client's default metrics read /proc, which a service on Deno is not allowed to.
    registerSampledGauge(
      registry,
      "process_resident_memory_bytes",
      "Resident memory.",
      () => process.memoryUsage().rss,
    );
    const registries = [registry];
    const hostService: Service<S> = {
      name,
      config,
      log,
      registry,
      health: createHealthApp({ registries, conditions, draining: draining.signal }),
      draining: draining.signal,
      addReadinessCheck: (waitingFor, check) => void conditions.push({ waitingFor, check }),
      onStop: (step) => void stopSteps.push(step),
      spawn(work) {
        const controller = new AbortController();
        const done = work(controller.signal).catch((err) => controller.signal.aborted || exitWithError(err));
        stopSteps.push(() => {
          controller.abort();
          return done;
        });
      },
    };
    const createComponent = (component: string): Service<S> => {
      const componentRegistry = new Registry();
      componentRegistry.setDefaultLabels({ component });
      registries.push(componentRegistry);
      return {
        ...hostService,
        name: component,
        log: rootLog.child({ service: component }),
        registry: componentRegistry,
      };
    };
    const host: Host<S> = {
      ...hostService,
      async run(definition, dependencies) {
        const service = definition.name === name ? hostService : createComponent(definition.name);
        await definition.start({ ...dependencies, service: service as unknown as typeof this });
      },
    };

    await Promise.all([start(host), serveHealth(hostService.health, config.host, config.healthPort)]);
    started = true;
    log.info("started");
  } catch (err) {
    exitWithError(err);
  }
}

/** Standard output is reserved for audit events. */
function createLogger(): Logger {
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, process.stderr);
}
