greybox_console_tests::tests! {
 fn temporary() {}
}
