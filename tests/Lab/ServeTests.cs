using System.Net;
using System.Net.NetworkInformation;
using System.Net.WebSockets;
using IndexSim.Lab.Hosting;

namespace IndexSim.Tests;

public sealed class ServeTests(Laboratory lab) : IClassFixture<Laboratory>
{
    private static CancellationToken Cancellation => TestContext.Current.CancellationToken;

    [Fact]
    public void It_listens_on_this_machine_alone()
    {
        IEnumerable<IPEndPoint> listeners = IPGlobalProperties.GetIPGlobalProperties().GetActiveTcpListeners();
        Assert.Equal(
            [IPAddress.Loopback],
            listeners.Where(one => one.Port == lab.Address.Port).Select(one => one.Address)
        );
    }

    [Theory]
    [InlineData("Host", "localhost:PORT", HttpStatusCode.OK)]
    [InlineData("Origin", "http://127.0.0.1:PORT", HttpStatusCode.OK)]
    [InlineData("Host", "elsewhere.example:PORT", HttpStatusCode.Forbidden)]
    [InlineData("Host", "127.0.0.1:1", HttpStatusCode.Forbidden)]
    [InlineData("Origin", "http://elsewhere.example", HttpStatusCode.Forbidden)]
    [InlineData("Origin", "http://127.0.0.1:1", HttpStatusCode.Forbidden)]
    [InlineData("Origin", "null", HttpStatusCode.Forbidden)]
    public async Task Only_its_own_page_is_answered(string header, string value, HttpStatusCode status)
    {
        using var client = new HttpClient(new HttpClientHandler { UseProxy = false });
        using var request = new HttpRequestMessage(HttpMethod.Get, lab.Address);
        request.Headers.Add(header, value.Replace("PORT", $"{lab.Address.Port}", StringComparison.Ordinal));
        using HttpResponseMessage response = await client.SendAsync(request, Cancellation);
        Assert.Equal(status, response.StatusCode);
    }

    [Theory]
    [InlineData(true, HttpStatusCode.SwitchingProtocols)]
    [InlineData(false, HttpStatusCode.Forbidden)]
    public async Task Only_its_own_page_may_open_a_socket(bool isOwn, HttpStatusCode status)
    {
        using var socket = new ClientWebSocket { Options = { CollectHttpResponseDetails = true, Proxy = null } };
        socket.Options.SetRequestHeader(
            "Origin",
            isOwn ? $"http://{lab.Address.Authority}" : "http://elsewhere.example"
        );
        await Record.ExceptionAsync(() =>
            socket.ConnectAsync(new Uri($"ws://{lab.Address.Authority}/_blazor"), Cancellation)
        );
        Assert.Equal(status, socket.HttpStatusCode);
    }

    [Fact]
    public void A_port_that_is_taken_is_refused()
    {
        (int exit, _, string error) = Shell.Run("serve", "--port", $"{lab.Address.Port}", "--no-browser");
        Assert.Equal(2, exit);
        Assert.Contains("is in use", error, StringComparison.Ordinal);
    }

    [Fact]
    public async Task Only_so_many_runs_may_wait()
    {
        using var queue = new RunQueue();
        using var release = new ManualResetEventSlim();
        Task<bool> Hold() => queue.Run(() => release.Wait(Timeout.Infinite, Cancellation), Cancellation);
        Task[] admitted =
        [
            .. Enumerable.Range(0, Environment.ProcessorCount + RunQueue.MostWaiting).Select(_ => Hold()),
        ];

        await Assert.ThrowsAsync<QueueFullException>(Hold);
        release.Set();
        await Task.WhenAll(admitted);
        Assert.True(await Hold());
    }
}
