fn block_on<F: ::std::future::Future>(future: F) -> Option<F::Output> {
    let mut future = Box::pin(future);
    let mut context = ::std::task::Context::from_waker(::std::task::Waker::noop());
    (0..100).find_map(|_| match future.as_mut().poll(&mut context) {
        ::std::task::Poll::Ready(output) => Some(output),
        ::std::task::Poll::Pending => None,
    })
}
