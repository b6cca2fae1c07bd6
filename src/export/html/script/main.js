const { cast } = JSON.parse(document.getElementById("data").textContent);
for (const { name, backstory } of cast.characters.filter((character) => character.backstory)) {
  document.body.appendChild(document.createElement("h2")).textContent = name;
  document.body.appendChild(document.createElement("p")).textContent = backstory.map(({ text }) => text).join(" ");
}
