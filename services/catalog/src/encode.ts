// Encodes rows as Kubernetes objects, or as the Tables that kubectl prints.

import { asObject, asString, type ClassResource, getDescendant, type JsonObject } from "@classgate/policy";
import { DEFAULT_ANNOTATION, GRANT_ANNOTATION, ONLY_IN_ANNOTATION, WARNING_ANNOTATION } from "./annotations.ts";
import type { ServedKind } from "./kinds.ts";
import { type CatalogRow, type CatalogView, getViewDigest, toResourceVersion } from "./view.ts";

export interface ResponseFormat {
  readonly kind: ServedKind;
  readonly apiVersion: string;
  readonly table: boolean;
  /** What each row of a Table carries: `None`, `Object`, or by default the object's metadata. */
  readonly includeObject: string | undefined;
}

interface Column {
  readonly name: string;
  readonly type?: "integer";
  getCell(row: CatalogRow): unknown;
}

const createFieldColumn = (name: string, ...path: string[]): Column => ({
  name,
  getCell: ({ object }) => getDescendant(object, path) ?? "",
});
const VALUE_COLUMN: Column = { name: "Value", type: "integer", getCell: ({ entry }) => entry.value ?? 0 };

const KIND_COLUMNS: Partial<Record<ClassResource, Column[]>> = {
  priorityclasses: [VALUE_COLUMN, createFieldColumn("PreemptionPolicy", "preemptionPolicy")],
  runtimeclasses: [createFieldColumn("Handler", "handler")],
  storageclasses: [
    createFieldColumn("Provisioner", "provisioner"),
    createFieldColumn("ReclaimPolicy", "reclaimPolicy"),
  ],
  ingressclasses: [createFieldColumn("Controller", "spec", "controller")],
  gatewayclasses: [createFieldColumn("Controller", "spec", "controllerName")],
  workloadpriorityclasses: [VALUE_COLUMN],
  volumeattributesclasses: [createFieldColumn("DriverName", "driverName")],
};

const ANNOTATION_COLUMNS: Column[] = [
  { name: "Warning", getCell: (row) => getAnnotation(row, WARNING_ANNOTATION) },
  { name: "OnlyIn", getCell: (row) => getAnnotation(row, ONLY_IN_ANNOTATION) },
  { name: "Grant", getCell: (row) => getAnnotation(row, GRANT_ANNOTATION) },
];

const AGE_UNITS = [
  ["y", 365 * 86_400],
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
] as const;

export function encodeList(format: ResponseFormat, view: CatalogView): object {
  const rows = [...view.values()];
  const version = toResourceVersion(getViewDigest(view));
  if (format.table) return encodeTable(format, rows, version);
  return {
    apiVersion: format.apiVersion,
    kind: `${format.kind.kind}List`,
    metadata: { resourceVersion: version },
    items: rows.map((row) => encodeObject(format, row)),
  };
}

export function encodeRow(format: ResponseFormat, row: CatalogRow, version = toResourceVersion(row.digest)): object {
  return format.table ? encodeTable(format, [row], version, version) : encodeObject(format, row, version);
}

function encodeObject(
  { apiVersion, kind }: ResponseFormat,
  row: CatalogRow,
  version = toResourceVersion(row.digest),
): JsonObject {
  const metadata = { ...asObject(row.object.metadata), resourceVersion: version };
  return { apiVersion, kind: kind.kind, ...row.object, metadata };
}

function encodeTable(
  format: ResponseFormat,
  rows: readonly CatalogRow[],
  version: string,
  rowVersion?: string,
): object {
  const columns: Column[] = [
    { name: "Name", getCell: ({ entry }) => entry.name },
    ...(KIND_COLUMNS[format.kind.classResource] ?? []),
    { name: "Default", getCell: (row) => getAnnotation(row, DEFAULT_ANNOTATION) || "false" },
    { name: "Age", getCell: ({ entry }) => formatAge(entry.created) },
  ];
  // kubectl keeps a watch's first header, so optional columns are last, where they shift no other column.
  const lastUsedIndex = ANNOTATION_COLUMNS.map((column) => rows.some((row) => column.getCell(row))).lastIndexOf(true);
  columns.push(...ANNOTATION_COLUMNS.slice(0, lastUsedIndex + 1));
  return {
    apiVersion: "meta.k8s.io/v1",
    kind: "Table",
    metadata: { resourceVersion: version },
    columnDefinitions: columns.map(({ name, type = "string" }, index) => ({
      name,
      type,
      format: index === 0 ? "name" : "",
      description: "",
      priority: 0,
    })),
    rows: rows.map((row) => ({
      cells: columns.map((column) => column.getCell(row)),
      object: getRowObject(format, encodeObject(format, row, rowVersion)),
    })),
  };
}

function getRowObject({ includeObject }: ResponseFormat, object: JsonObject): JsonObject | null {
  if (includeObject === "None") return null;
  if (includeObject === "Object") return object;
  return { apiVersion: "meta.k8s.io/v1", kind: "PartialObjectMetadata", metadata: object.metadata };
}

function getAnnotation({ object }: CatalogRow, key: string): string {
  return asString(asObject(asObject(object.metadata).annotations)[key]);
}

function formatAge(created: string): string {
  const seconds = Math.max(0, (Date.now() - Date.parse(created)) / 1000);
  const [unit, size] = AGE_UNITS.find(([, size]) => seconds >= 2 * size) ?? ["s", 1];
  return Number.isNaN(seconds) ? "<unknown>" : `${Math.floor(seconds / size)}${unit}`;
}
