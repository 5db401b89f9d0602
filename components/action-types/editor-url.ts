export function editorUrl(type: string, version?: number): string {
  return `/actions/edit?type=${encodeURIComponent(type)}${version ? `&version=${version}` : ""}`;
}
