const [left, right, errors, wipe, over, under, slider] =
    ["left", "right", "errors", "wipe", "over", "under", "slider"].map(id => document.getElementById(id));
const [figures, rows] = ["figure", "tbody tr"].map(selector => document.querySelectorAll(selector));

function show() {
    over.src = figures[left.selectedIndex].querySelector(".picture").src;
    under.src = figures[right.selectedIndex].querySelector(errors.checked ? ".error" : ".picture").src;
    rows.forEach((row, index) => row.classList.toggle("shown", index === right.selectedIndex));
}

function choose(index) {
    right.selectedIndex = index;
    show();
}

left.onchange = right.onchange = errors.onchange = show;
slider.oninput = () => wipe.style.setProperty("--at", `${slider.value}%`);
[figures, rows].forEach(list => list.forEach((element, index) => element.onclick = () => choose(index)));
slider.oninput();
choose(1);
