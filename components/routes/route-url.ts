export const routesUrl = "/settings/routes";

export const newRouteUrl = `${routesUrl}/edit`;

export const editRouteUrl = (name: string): string =>
  `${newRouteUrl}?name=${encodeURIComponent(name)}`;
