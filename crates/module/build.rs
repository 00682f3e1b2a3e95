fn main() {
    // The SQL parser's frames are large, and wasm's default stack of 1 MiB does not hold the nesting that we allow.
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 4 << 20);
    }
}
