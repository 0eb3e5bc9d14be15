def press(page, *keys):
    for key in keys:
        page.wait_for_selector("body[aria-busy=false]", timeout=90_000)
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]", timeout=90_000)
