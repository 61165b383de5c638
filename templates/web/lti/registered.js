// The LMS closes the registration's frame or window when it hears this. The message holds nothing secret.
(window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
