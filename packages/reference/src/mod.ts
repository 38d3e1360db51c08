export { generateReferencePages } from "./pages.ts";
