using Microsoft.AspNetCore.Http;

namespace IndexSim.Lab.Hosting;

/// <summary>
/// Refuses what another site's page could send. Such a page can point its own name at this machine, which shows in the
/// Host, or open a WebSocket, which shows in the Origin.
/// </summary>
internal static class OwnPageOnly
{
    // The charts set their colours in style attributes, and exports are data links.
    private const string Policy =
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'; form-action "
        + "'self'";

    public static Task Check(HttpContext context, RequestDelegate next)
    {
        const int UsualPort = 80;
        HostString host = context.Request.Host;
        bool isOwnHost =
            host.Host is "127.0.0.1" or "localhost" && (host.Port ?? UsualPort) == context.Connection.LocalPort;
        bool isOwnOrigin = context.Request.Headers.Origin.All(origin => origin == $"http://{host}");
        if (!isOwnHost || !isOwnOrigin)
        {
            context.Response.StatusCode = StatusCodes.Status403Forbidden;
            return context.Response.WriteAsync(
                "The laboratory answers only its own page. Open the address that it printed."
            );
        }

        context.Response.Headers.ContentSecurityPolicy = Policy;
        // An address may be too long to be sent again as a header.
        context.Response.Headers["Referrer-Policy"] = "strict-origin";
        context.Response.Headers.XContentTypeOptions = "nosniff";
        return next(context);
    }
}
