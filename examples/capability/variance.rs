static mut VALUES: [i32; 64] = [0; 64];

#[unsafe(no_mangle)]
pub extern "C" fn buffer() -> *mut [i32; 64] {
    &raw mut VALUES
}

#[unsafe(no_mangle)]
pub extern "C" fn variance(count: i32) -> i64 {
    let values = unsafe { &*buffer() };
    let (mut sum, mut squares) = (0, 0);
    for &value in values.iter().take(count as usize) {
        let value = i64::from(value);
        sum += value;
        squares += value * value;
    }
    i64::from(count) * squares - sum * sum
}
