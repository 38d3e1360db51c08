// The cluster that the suite takes over. KUBECONFIG and the current context never choose it.
import { exec } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";

export interface ClusterTarget {
  /** The path of an administrator's kubeconfig. Its contents may change with a reboot. */
  kubeconfig: string;
  /** This checkout's image, as REPOSITORY:TAG. */
  image: string;
  /** Returns the image of the last release, whose sources are in `root`. */
  releasedImage(root: string): Promise<string>;
  /** Files of chart values that this cluster needs: for this checkout, and for the last release. */
  values?: string | undefined;
  releasedValues?: string | undefined;
  /** Reboots every node. It may return before they have gone down. */
  reboot(): Promise<void>;
  stop(): Promise<void>;
}

const PREFIX = "CLASSGATE_CLUSTER_";

/** Returns the cluster that the `CLASSGATE_CLUSTER_*` variables in `env` name, or undefined if none is set. */
export function readTargetFromEnv(env: NodeJS.ProcessEnv): ClusterTarget | undefined {
  if (!Object.entries(env).some(([name, value]) => name.startsWith(PREFIX) && value)) return undefined;
  const requireVariable = (name: string, description: string): string => {
    const value = env[PREFIX + name];
    if (!value) throw new Error(`Set ${PREFIX}${name} to ${description}.`);
    return value;
  };
  return {
    kubeconfig: resolve(requireVariable("KUBECONFIG", "the kubeconfig of a throwaway cluster")),
    image: requireVariable("IMAGE", "this checkout's image, as REPOSITORY:TAG"),
    releasedImage: async () => requireVariable("RELEASED_IMAGE", "the last release's image, as REPOSITORY:TAG"),
    values: env[`${PREFIX}VALUES`],
    releasedValues: env[`${PREFIX}RELEASED_VALUES`],
    reboot: async () =>
      void (await promisify(exec)(requireVariable("REBOOT", "a shell command that reboots the nodes"))),
    stop: async () => {},
  };
}

/** Returns `image` as the chart's `global.image`. */
export function parseImageName(image: string): { repository: string; tag: string } {
  const [, repository, tag] = /^([^@]+):([\w.-]+)$/.exec(image) ?? [];
  if (!repository || !tag) throw new Error(`An image must be named like REPOSITORY:TAG, not ${JSON.stringify(image)}.`);
  return { repository, tag };
}
