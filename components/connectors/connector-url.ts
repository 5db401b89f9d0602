import type { Connected } from "@/lib/connectors/list";

export const connectorsUrl = "/settings/connectors";

export const newConnectorUrl = (sample: string): string => `${connectorsUrl}/edit?sample=${sample}`;

export const editConnectorUrl = ({ type, environment }: Connected): string =>
  `${connectorsUrl}/edit?${new URLSearchParams({ type, environment }).toString()}`;
