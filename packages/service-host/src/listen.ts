/** What the HTTP and the HTTPS servers have in common. */
import { once } from "node:events";
import type { Server } from "node:http";
import type { Socket } from "node:net";

/** The time to receive a complete request. The API server's webhook timeout is also ten seconds. */
export const REQUEST_TIMEOUT_MS = 10_000;
/** The API server reuses an idle connection for 90 s. Closing one sooner would race with its next review. */
export const IDLE_TIMEOUT_MS = 120_000;

export const slowClientLimits = {
  headersTimeout: REQUEST_TIMEOUT_MS,
  requestTimeout: REQUEST_TIMEOUT_MS,
  connectionsCheckingInterval: 1000,
};

/** The errors from binding an IPv6 address on a kernel that is built, booted or configured without IPv6. */
const NO_IPV6_ERROR_CODES = ["EAFNOSUPPORT", "EPROTONOSUPPORT", "EADDRNOTAVAIL"];

/** The host `::` means every address of both families, or of the one that the kernel has. */
export async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen({ host, port, ipv6Only: false }), "listening");
  } catch (err) {
    if (host !== "::" || !NO_IPV6_ERROR_CODES.includes((err as NodeJS.ErrnoException).code ?? "")) throw err;
    await listen(server, "0.0.0.0", port);
  }
}

/** Returns the remote address in Kubernetes' format. A dual-stack socket reports 10.0.0.1 as ::ffff:10.0.0.1. */
export function getPeerAddress({ remoteAddress }: Pick<Socket, "remoteAddress">): string | undefined {
  return remoteAddress?.replace(/^::ffff:(?=\d+\.)/, "");
}
