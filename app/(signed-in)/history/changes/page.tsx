import { History } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requestedUrl, requireViewer } from "@/app/_server/viewer";
import { ChangeFilters } from "@/components/oversight/change-filters";
import { ChangeList } from "@/components/oversight/change-list";
import { NoAccess } from "@/components/oversight/no-access";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Problem } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { changeFilter, listChanges, type ChangeFilter } from "@/lib/oversight/list-changes";
import { oversees } from "@/lib/oversight/roles";
import { listPeople } from "@/lib/people/manage-people";
import type { Viewer } from "@/lib/people/standing";

export const metadata: Metadata = { title: "Changes" };

export default async function ChangesPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const given = [...(await requestedUrl()).searchParams].filter(([, value]) => value);
  const { data: filter, error } = changeFilter.safeParse(Object.fromEntries(given));
  return (
    <Page
      title="Changes"
      lead="Who changed people, keys, rules, routes and settings, and who exported or opened what."
    >
      {oversees(viewer) ? (
        <>
          <ChangeFilters filter={filter ?? {}} people={await listPeople(viewer)} />
          <Problem>
            {error?.issues
              .map(
                ({ path, message }) =>
                  `“${path.join()}” in this address cannot be read. ${message}.`,
              )
              .join(" ")}
          </Problem>
          {filter && <Found viewer={viewer} filter={filter} />}
        </>
      ) : (
        <NoAccess />
      )}
    </Page>
  );
}

async function Found({
  viewer,
  filter,
}: {
  viewer: Viewer;
  filter: ChangeFilter;
}): Promise<ReactNode> {
  const { changes, older } = await listChanges(viewer, filter);
  const { before, ...query } = filter;
  return (
    <>
      {changes.length > 0 ? (
        <ChangeList changes={changes} />
      ) : (
        <Empty icon={History} title="Nothing on record fits these filters">
          <ButtonLink href="/history/changes">Clear the filters</ButtonLink>
        </Empty>
      )}
      <nav aria-label="Pages" className="flex gap-2 empty:hidden">
        {before && <ButtonLink href={{ pathname: "/history/changes", query }}>Newest</ButtonLink>}
        {older && (
          <ButtonLink href={{ pathname: "/history/changes", query: { ...query, before: older } }}>
            Older
          </ButtonLink>
        )}
      </nav>
    </>
  );
}
