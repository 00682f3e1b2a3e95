/** The page for an iframe: the document in its address, and nothing of the site round it. */
const follow = (): void => document.querySelector("join-lens")!.setAttribute("link", location.hash);
addEventListener("hashchange", follow);
follow();
