import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { TrieRouter } from "hono/router/trie-router";
import { Registry } from "prom-client";
import { IDLE_TIMEOUT_MS, listen, REQUEST_TIMEOUT_MS, slowClientLimits } from "./listen.ts";
import { renderMetrics } from "./metrics.ts";

export interface HealthOptions {
  readonly registries: readonly Registry[];
  readonly conditions: readonly { readonly waitingFor: string; check(): boolean }[];
  readonly draining: AbortSignal;
}

/** Returns the application that serves a process's probes and metrics. */
export function createHealthApp({ registries, conditions, draining }: HealthOptions): Hono {
  // Unlike the default router, this one accepts new routes after its first request.
  return new Hono({ router: new TrieRouter() })
    .get("/livez", (c) => c.text("ok\n"))
    .get("/readyz", (c) => {
      if (draining.aborted) return c.text("stopping\n", 503);
      const unmet = conditions.filter(({ check }) => !check()).map(({ waitingFor }) => waitingFor);
      return unmet.length === 0 ? c.text("ok\n") : c.text(`waiting for: ${unmet.join(", ")}\n`, 503);
    })
    .get("/metrics", async (c) =>
      c.text(await renderMetrics(registries), 200, { "content-type": Registry.PROMETHEUS_CONTENT_TYPE }),
    );
}

export function serveHealth(app: Hono, host: string, port: number): Promise<void> {
  // Each check wakes an idle process, and nothing depends on the exact timeout of this port.
  const limits = { ...slowClientLimits, connectionsCheckingInterval: REQUEST_TIMEOUT_MS };
  return listen(createServer(limits, getRequestListener(app.fetch)).setTimeout(IDLE_TIMEOUT_MS), host, port);
}
