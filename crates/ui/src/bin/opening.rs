//! Prints the opening picture, for `www/build/bundle.js` to put into `index.html`.

fn main() {
    print!("{}", joinlens_ui::site::opening::html());
}
