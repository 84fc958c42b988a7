// No browser can number a table of contents by itself. Columns of a page's size break where pages do, so count those.
addEventListener("beforeprint", () => {
  const style = document.querySelector("style[media=print]");
  style.media = "all";
  document.body.classList.add("in-columns");
  const { left, width } = document.body.getBoundingClientRect();
  const links = [...document.querySelectorAll("nav a")];
  const places = links.map((link) => document.getElementById(link.hash.slice(1)).getClientRects()[0].left - left);
  links.forEach((link, index) => {
    link.dataset.page = 1 + Math.floor((places[index] + 1) / width);
  });
  document.body.classList.remove("in-columns");
  style.media = "print";
});
