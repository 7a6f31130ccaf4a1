//! Comments in, their leads out.

use proptest::prelude::*;

use super::*;

#[track_caller]
fn check(read: fn(&str) -> Option<String>, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(read(text).unwrap_or_default(), *expected, "{text:?}");
    }
}

#[test]
fn any_comment_syntax_is_stripped() {
    let comments = [
        "/// Sends mail\n/// in batches.\n///\n/// More.",
        "//! Sends mail in batches.",
        "/**\n * Sends mail\n * in batches.\n * @param to who\n */",
        "/*! Sends mail in batches. */",
        "\"\"\"Sends mail\n    in batches.\n\n    :param to: who\n    \"\"\"",
        "Sends mail in batches.\nArgs:\n  to: who",
        "##########\n# Sends mail in batches. #\n##########",
        "-- | Sends mail in batches.",
        ";;; Sends mail in batches.",
        "<!-- Sends mail in batches. -->",
        "{# Sends mail in batches. #}",
        "/// <summary>\n/// Sends mail in batches.\n/// </summary>\n/// <param name=\"to\">Who.</param>",
        "/** @file mail.c\n * @brief Sends mail in batches.\n * @author Someone */",
        "\n    app.mail\n    ~~~~~~~~\n\n    Sends mail in batches.\n\n    :copyright: 2020\n",
        "//! # Mail\n//!\n//! Sends mail in batches.",
    ];
    for comment in comments {
        check(lead, &[(comment, "Sends mail in batches.")]);
    }
}

#[test]
fn noise_is_no_lead() {
    let comments = [
        "// Copyright 2021 The Authors.\n// Use of this code is governed by a file.",
        "/* Licensed under the terms below.\n *\n *   https://example.org/terms\n *\n * No warranty. */",
        "# -*- coding: utf-8 -*-",
        "// eslint-disable-next-line no-console",
        "/* global window, document */",
        "// @ts-check",
        "//go:build linux",
        "/// <reference types=\"node\" />",
        "// TODO: split this up,\n// some day",
        "// import a from './a'\n// const b = a();",
        "# print(total)",
        "// ----------",
        "// Author: Someone\n// Date: today",
        "//\n//  Mail.swift\n//\n//  Created by Someone on 1/1/20.\n//",
        "/// # Safety\n///\n/// The pointer must be valid.",
        "/// ```\n/// send it\n/// ```",
        "//! [![Build](https://example.org/b.svg)](https://example.org)",
        "// https://example.org/docs",
    ];
    for comment in comments {
        check(lead, &[(comment, "")]);
    }
}

#[test]
fn markup_is_made_plain() {
    check(
        lead,
        &[
            ("Override :meth:`~app.Job.run` or ``stop``::", "Override `run` or `stop`:"),
            ("See :ref:`the guide <guide>` and `docs <https://a.b>`_.", "See the guide and docs."),
            ("/// A [`Mutex`](crate::Mutex), **not** a [`Cell`].", "A `Mutex`, not a `Cell`."),
            ("/** Wraps {@link Job#run} in {@code try}. */", "Wraps `Job.run` in `try`."),
            ("/// Makes a <see cref=\"T:Job\"/> or <c>null</c>.", "Makes a `Job` or `null`."),
            (
                "A Vec<T> of a[i] * 2 in __init__ and *args.",
                "A Vec<T> of a[i] * 2 in __init__ and *args.",
            ),
            ("Returns the licence of a package.", "Returns the licence of a package."),
            ("/** @deprecated Use `send`. */", "Deprecated: Use `send`."),
        ],
    );
}

#[test]
fn the_leading_comment_is_found_past_a_licence() {
    check(
        leading_comment,
        &[
            (
                "#!/bin/sh\n# Copyright (c) Someone\n\n# Cuts a release.\nset -e\n",
                "Cuts a release.",
            ),
            ("<?php\n/* SPDX-License-Identifier: MIT */\n/* Routes it. */\n", "Routes it."),
            ("/* ring.c: a ring buffer\n * Copyright 2020 Someone */", "ring.c: a ring buffer"),
            ("#include <a.h>\n// Not leading.\n", ""),
            ("run()\n# Not leading.\n", ""),
        ],
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(512))]

    #[test]
    fn a_lead_is_one_bounded_line(text in r#"([/*#@`:<>\[\]{}()_!&"\\ \n-]|é|語|a|link|see|word ){0,400}"#) {
        for found in [lead(&text), leading_comment(&text)].into_iter().flatten() {
            prop_assert!(!found.contains('\n') && found.len() <= MAX_LEAD_BYTES + '…'.len_utf8());
        }
    }
}
