/** What Go gives the packages; see setup.go in package scripting. */
declare const __host: any;

declare module '$world' {
  export const defaults: Map<string, () => object>;
  export function isExperience(candidate: any): boolean;
}
