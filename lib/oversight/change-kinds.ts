export const kindNames = {
  people: "People and passkeys",
  "sign-on": "Ways to sign in",
  agents: "Agents and keys",
  "action-types": "Action types",
  rules: "Rules",
  routes: "Routes",
  connectors: "Connectors",
  channels: "Notifications",
  retention: "Retention and erasure",
  exports: "Exports",
  installation: "Restores and signing keys",
  openings: "Openings of content",
  "sign-ins": "Sign-ins",
};

export type Kind = keyof typeof kindNames;

/** These would drown the rest, so they are listed only when asked for. */
export const routineKinds: Kind[] = ["openings", "sign-ins"];
