import { loopback } from "../ports.ts";

/** Maps one pod's paths and ports onto the host. */
export interface PodView {
  /** The host directory of the pod's root. */
  root: string;
  mountPaths: readonly string[];
  /** Returns the loopback port of the pod's container port `port`. */
  ownPort(port: number): number | undefined;
  /** Returns the loopback ports of `port` in all pods of `service`, or in the pod at `index`. */
  peerPorts(service: string, index: number | undefined, port: number): readonly number[];
}

const wildcardAddress = /(?:\b0\.0\.0\.0|\[::\]|^::$|(?<=")(?=:\d+"))(?::(\d+))?/g;
const peerAddress = /(\w+:\/\/)classgate-([a-z-]+?)(?:-(\d+))?\.[\w.-]+:(\d+)/g;

/** Rewrites the paths and addresses in an argument, a variable or a configuration file. */
export function rewriteForHost(text: string, view: PodView): string {
  return text
    .replace(/(?<![\w./:-])\/[\w./-]+/g, (path) => {
      const isMounted = view.mountPaths.some((mount) => `${path}/`.startsWith(`${mount}/`));
      return isMounted ? view.root + path : path;
    })
    .replace(wildcardAddress, (_, port) => (port ? `${loopback}:${view.ownPort(+port)}` : loopback))
    .replace(peerAddress, (_, scheme, service, index, port) => {
      const ports = view.peerPorts(service, index && +index, +port);
      // NATS accepts a route only from a certificate that has the route's host among its DNS names.
      const host = index ? "localhost" : loopback;
      return ports.map((local) => `${scheme}${host}:${local}`).join();
    });
}

/** Expands `$(NAME)` and `$$` as Kubernetes does in a container's command and variables. */
export function expandVariables(text: string, variables: ReadonlyMap<string, string>): string {
  return text.replace(/\$\$|\$\((\w+)\)/g, (match, name) => (name ? (variables.get(name) ?? match) : "$"));
}
