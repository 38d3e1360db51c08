import type { RequestListener } from "node:http";
import { getErrorMessage } from "@classgate/async";
import type { KubeClient } from "@classgate/kube";
import { getPeerAddress, type Service } from "@classgate/service-host";
import { Counter } from "prom-client";
import type { settings } from "../settings.ts";
import { createCallerCheck } from "./check.ts";
import { CallerGate } from "./gate.ts";
import { createPodAddressLookup } from "./pod-addresses.ts";
import { isProbeRequest, respondToProbe, sendProbe } from "./probe.ts";
import { SourceAddressSampler } from "./sampler.ts";

/** Returns a listener that closes connections from pods, and passes all other requests to `respond`. */
export function rejectPodCallers(
  service: Service<typeof settings>,
  createClient: () => KubeClient,
  respond: RequestListener,
): RequestListener {
  const { config, log, registry } = service;
  const checks = new Counter({
    name: "classgate_caller_checks_total",
    help: "Checks of whether a caller's address is a pod's.",
    labelNames: ["result"],
    registers: [registry],
  });
  for (const result of ["pod", "other", "failed"]) checks.inc({ result }, 0);
  const rejectedCalls = new Counter({
    name: "classgate_pod_calls_refused_total",
    help: "Calls from pods, which were closed without a response.",
    registers: [registry],
  });

  const client = createClient();
  service.onStop(() => client.close());
  const checkCaller = createCallerCheck({
    pods: createPodAddressLookup(client, ["kube-system", ...config.excludedNamespaces]),
    sampler: new SourceAddressSampler(() => sendProbe(createClient, config.namespace)),
    podIp: config.podIp,
    log,
  });
  const gate = new CallerGate(async (address, options) => {
    try {
      const isPod = await checkCaller(address, options);
      checks.inc({ result: isPod ? "pod" : "other" });
      if (isPod) log.debug({ address }, "a caller is a pod");
      return isPod;
    } catch (err) {
      checks.inc({ result: "failed" });
      log.warn({ address, reason: getErrorMessage(err) }, "failed to check whether a caller is a pod");
      throw err;
    }
  });

  return async (request, response) => {
    // A caller that has reset its connection has no address any more, though its request can still be read.
    const address = getPeerAddress(request.socket);
    // A probe bypasses the gate, because the gate waits for its result.
    if (address !== undefined && isProbeRequest(request)) return respondToProbe(request, response, address);
    const allowed = address !== undefined && gate.isAllowed(address);
    if (allowed === true || (await allowed)) return respond(request, response);
    rejectedCalls.inc();
    request.socket.destroy();
  };
}
