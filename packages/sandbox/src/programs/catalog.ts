import satisfies from "semver/functions/satisfies.js";
import subset from "semver/ranges/subset.js";

export type Program =
  | "etcd"
  | "kube-apiserver"
  | "kube-controller-manager"
  | "kube-scheduler"
  | "kubectl"
  | "helm"
  | "nats-server"
  | "opa"
  | "promtool"
  | "chromium-headless-shell";

export interface ProgramRequirement {
  /** The version that is installed when no usable one is found. */
  pinned: string;
  /** The versions that are usable, as a semver range. */
  range: string;
  versionArguments: readonly string[];
  /** The conda-forge package. Without one, `sources` are tried in turn. */
  conda?: string;
  sources?: readonly ProgramSource[];
  /** A release of Kubernetes that conda-forge may lack, and that is then built from its Go module. */
  buildable?: boolean;
}

export type ProgramSource = { goModule: string } | DebianSource;

export interface DebianSource {
  debianPackage: string;
  path: string;
  /**
   * Packages whose files the program loads from its own directory, so an installed copy is of no use to it.
   * If set, they are unpacked with the whole of `debianPackage` and with the dependencies that are not installed.
   */
  dataPackages?: readonly string[];
}

const natsSources = [
  { goModule: "github.com/nats-io/nats-server/v2" },
  { debianPackage: "nats-server", path: "usr/sbin/nats-server" },
];

// conda-forge's prometheus lacks promtool. Debian 12 has it in one package, and Debian 13 in another.
const promtoolSources = ["prometheus", "promtool"].map((name) => ({ debianPackage: name, path: "usr/bin/promtool" }));

const kubernetes = { pinned: "1.34.3", range: ">=1.30", versionArguments: ["--version"], conda: "kubernetes-server" };

const requirements: Record<Program, ProgramRequirement> = {
  etcd: { pinned: "3.4.16", range: ">=3.4.16", versionArguments: ["--version"], conda: "etcd" },
  "kube-apiserver": kubernetes,
  "kube-controller-manager": kubernetes,
  "kube-scheduler": kubernetes,
  kubectl: { ...kubernetes, versionArguments: ["version", "--client"], conda: "kubernetes-client" },
  helm: { pinned: "4.2.0", range: ">=3.14", versionArguments: ["version", "--short"], conda: "kubernetes-helm" },
  "nats-server": { pinned: "2.15.3", range: ">=2.10", versionArguments: ["--version"], sources: natsSources },
  opa: { pinned: "1.17.0", range: ">=1", versionArguments: ["version"], conda: "opa" },
  promtool: { pinned: "2.42.0", range: ">=2.42", versionArguments: ["--version"], sources: promtoolSources },
  "chromium-headless-shell": {
    pinned: "deb",
    range: ">=120",
    versionArguments: ["--version"],
    sources: [
      {
        debianPackage: "chromium-headless-shell",
        path: "usr/lib/chromium/chromium-headless-shell",
        dataPackages: ["chromium-common"],
      },
    ],
  },
};

export interface PeerRelease {
  module: string;
  version: string;
  /** The Helm chart's directory in the module. */
  chart: string;
  /** The main package in the module. Without one, the caller of `findPeer` supplies it. */
  command?: string;
}

/** The other projects that `npm run test:peers` runs beside Classgate. */
export const peerReleases = {
  capsule: {
    module: "github.com/projectcapsule/capsule",
    version: "0.16.1",
    chart: "charts/capsule",
    command: "cmd/controller",
  },
  kueue: { module: "sigs.k8s.io/kueue", version: "0.17.8", chart: "charts/kueue", command: "cmd/kueue" },
  "cert-manager": {
    module: "github.com/cert-manager/cert-manager",
    version: "1.21.3",
    chart: "deploy/charts/cert-manager",
  },
} as const satisfies Record<string, PeerRelease>;

/** Returns the requirement of `program`. CLASSGATE_SANDBOX_KUBERNETES and CLASSGATE_SANDBOX_NATS pin a release. */
export function getRequirement(program: Program, env: NodeJS.ProcessEnv): ProgramRequirement {
  const requirement = requirements[program];
  const { CLASSGATE_SANDBOX_KUBERNETES: version, CLASSGATE_SANDBOX_NATS: line } = env;
  if (requirement === kubernetes && version) return getKubernetesRequirement(version);
  return program === "nats-server" && line ? getNatsRequirement(line) : requirement;
}

function getKubernetesRequirement(requestedVersion: string): ProgramRequirement {
  const version = requestedVersion.replace(/^v/, "");
  if (!/^\d+\.\d+(\.\d+)?$/.test(version) || !subset(version, kubernetes.range)) {
    throw new Error(
      `The Kubernetes version must be like 1.33 or 1.33.4, from 1.30 on, not ${JSON.stringify(requestedVersion)}.`,
    );
  }
  // To semver, conda and Go alike, 1.33 is any 1.33.x.
  if (satisfies(kubernetes.pinned, version)) return { ...kubernetes, range: version };
  return { ...kubernetes, range: version, pinned: version, buildable: true };
}

/** Returns the requirement for `line`: the oldest supported release line, or the chart's. */
function getNatsRequirement(line: string): ProgramRequirement {
  const requirement = requirements["nats-server"];
  const pinned = ["2.10.29", requirement.pinned].find((version) => `${version}.`.startsWith(`${line}.`));
  if (!pinned) throw new Error(`CLASSGATE_SANDBOX_NATS must be 2.10 or 2.15, not ${JSON.stringify(line)}.`);
  return { ...requirement, pinned, range: line };
}
