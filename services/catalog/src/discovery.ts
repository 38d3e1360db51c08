import type { ClassResource } from "@classgate/policy";
import type { ServedKind } from "./kinds.ts";

const SHORT_NAMES: Partial<Record<ClassResource, string[]>> = {
  priorityclasses: ["pc"],
  storageclasses: ["sc"],
  gatewayclasses: ["gc"],
  volumeattributesclasses: ["vac"],
};

/** Returns the API discovery documents of the class resources, by path. */
export function buildDiscoveryDocuments(servedKinds: readonly ServedKind[]): Map<string, object> {
  const documents = new Map<string, object>();
  const groups = Array.from(
    Map.groupBy(servedKinds, ({ group }) => group),
    ([name, kinds]) => {
      const versions = [...new Set(kinds.flatMap((kind) => kind.versions))].map((version) => {
        const groupVersion = `${name}/${version}`;
        const resources = kinds.filter((kind) => kind.versions.includes(version)).map(toApiResource);
        documents.set(`/apis/${groupVersion}`, { apiVersion: "v1", kind: "APIResourceList", groupVersion, resources });
        return { groupVersion, version };
      });
      const group = { name, versions, preferredVersion: versions[0] };
      documents.set(`/apis/${name}`, { apiVersion: "v1", kind: "APIGroup", ...group });
      return group;
    },
  );
  // kubectl treats a version with no resources as a failure, so the core group has no versions.
  documents.set("/api", { kind: "APIVersions", versions: [], serverAddressByClientCIDRs: [] });
  return documents.set("/apis", { apiVersion: "v1", kind: "APIGroupList", groups });
}

function toApiResource({ resource, kind, classResource }: ServedKind): object {
  return {
    name: resource,
    singularName: kind.toLowerCase(),
    namespaced: false,
    kind,
    verbs: ["get", "list", "watch"],
    shortNames: SHORT_NAMES[classResource],
  };
}
