/** Selects and reaches the API server's proxy as kubectl does. Node's own NO_PROXY matching has no CIDR ranges. */
import type { Agent as HttpAgent } from "node:http";
import { Agent } from "node:https";
import { BlockList, isIP } from "node:net";
import { ConfigError, type Environment } from "@classgate/config";
import { SocksProxyAgent } from "socks-proxy-agent";

/** Never reached through HTTPS_PROXY, and neither is the name `localhost`. */
const LOOPBACK_RANGES = ["127.0.0.0/8", "::1/128"];

/** Closes a tunnel that the proxy never opens, which would otherwise keep the process alive. */
const TUNNEL_TIMEOUT_MS = 10_000;

/** Returns the proxy that `env` sets for the https URL `server`, or undefined for a direct connection. */
export function getEnvironmentProxy(server: string, env: Environment): string | undefined {
  const proxy = env.HTTPS_PROXY || env.https_proxy;
  const { hostname, port } = new URL(server);
  const host = hostname.replace(/^\[|\]$/g, "");
  const exclusions = [...LOOPBACK_RANGES, ...(env.NO_PROXY || env.no_proxy || "").toLowerCase().split(",")];
  const isExcluded = exclusions.some((exclusion) => matchesExclusion(exclusion.trim(), host, port || "443"));
  if (!proxy || host === "localhost" || isExcluded) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** Returns a keep-alive agent that tunnels through `proxy`. TLS options come from each request. */
export function createProxyAgent(proxy: string): HttpAgent {
  const url = URL.parse(proxy);
  if (url?.protocol === "http:" || url?.protocol === "https:") {
    return new Agent({ keepAlive: true, timeout: TUNNEL_TIMEOUT_MS, proxyEnv: { HTTPS_PROXY: url.href } });
  }
  if (url?.protocol === "socks5:" || url?.protocol === "socks5h:") {
    // With either scheme, kubectl leaves name resolution to the proxy.
    url.protocol = "socks5h:";
    return new SocksProxyAgent(url, { keepAlive: true });
  }
  // The value is not quoted, since it may hold a password.
  throw new ConfigError("the proxy in proxy-url or HTTPS_PROXY must be an http://, https:// or socks5:// URL");
}

/** `exclusion` is `*`, a CIDR range, or an IP address or a domain with an optional port. */
function matchesExclusion(exclusion: string, host: string, port: string): boolean {
  if (exclusion === "*") return true;
  const [, network, prefixLength] = /^(.+)\/(\d+)$/.exec(exclusion) ?? [];
  if (network !== undefined) return isInRange(host, network, Number(prefixLength));
  const withPort = /^\[(.+)\]:(\d+)$/.exec(exclusion) ?? /^([^:]+):(\d+)$/.exec(exclusion);
  const [, pattern = exclusion, excludedPort = port] = withPort ?? [];
  if (pattern === "" || excludedPort !== port) return false;
  if (isIP(host)) return isInRange(host, pattern);
  // `example.com` matches itself and its subdomains; `.example.com` and `*.example.com` match only subdomains.
  return host === pattern || host.endsWith(pattern.replace(/^(\*?\.)?/, "."));
}

function isInRange(host: string, network: string, prefixLength?: number): boolean {
  const version = isIP(host);
  const [family, bitCount] = version === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  if (version === 0 || isIP(network) !== version || (prefixLength ?? 0) > bitCount) return false;
  const range = new BlockList();
  range.addSubnet(network, prefixLength ?? bitCount, family);
  return range.check(host, family);
}
