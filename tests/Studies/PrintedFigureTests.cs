using System.Text.Json.Nodes;

namespace IndexSim.Tests;

/// <summary>Figures are read as a datasheet prints them, and a doubtful one is refused with its cause.</summary>
public class PrintedFigureTests
{
    private const string Priced =
        "'data': { 'rows': 100 }, 'engines': 'raw', 'requirements': { 'rate': 10 }, 'run': { 'operations': 100 }";

    [Theory]
    [InlineData("devices.enduranceTbw", "600TB", "600")]
    [InlineData("devices.enduranceTbw", "600T", "600")]
    [InlineData("devices.enduranceTbw", "8PBW", "8000")]
    [InlineData("devices.enduranceTbw", "7,008 TBW", "7008")]
    [InlineData("devices.enduranceTbw", "1.2 PB", "1200")]
    [InlineData("devices.dwpd", "3 DWPD", "3")]
    [InlineData("devices.price", "$1,950", "1950")]
    [InlineData("devices.price", "950 usd", "950")]
    [InlineData("prices.memoryPerGiB", "$4/GiB", "4")]
    [InlineData("devices.sequentialRead", "5500MBps", "5500MB/s")]
    [InlineData("devices.sequentialRead", "Up to 7 000 MB/sec", "7GB/s")]
    [InlineData("devices.randomReadIops", "971K IOPS", "971000")]
    [InlineData("devices.randomReadIops", "1.250M IOPS", "1250000")]
    [InlineData("workload.rate", "50k ops/s", "50000")]
    [InlineData("workload.rate", "50k/s", "50000")]
    [InlineData("requirements.life", "36 months", "3y")]
    [InlineData("requirements.growth", "20% a year", "0.2")]
    [InlineData("host.cache", "0", "0B")]
    [InlineData("run.duration", "36m", "36min")]
    public void A_printed_figure_means_the_plain_one(string path, string printed, string plain) =>
        Assert.Equal(Resolved("'seed': 1", $"{path}={plain}"), Resolved("'seed': 1", $"{path}={printed}"));

    [Fact]
    public void A_disks_speed_and_a_ranges_ends_are_read_as_printed()
    {
        Study swept = Sim.Parse("'sweep': { 'devices.enduranceTbw': '300T..1.2PBW x2' }");

        Assert.Equal(
            Resolved("'devices': 'hdd'", "devices.rpm=15000"),
            Resolved("'devices': 'hdd'", "devices.rpm=15K RPM")
        );
        Assert.Equal([300e12, 600e12, 1200e12], swept.Cases.Select(one => one.Spec.Device.Endurance(0)).Distinct());
    }

    [Fact]
    public void Monthly_growth_compounds() =>
        Assert.Equal(0.79586, Sim.Parse("'requirements': { 'growth': '5%/month' }").Scenario.Requirements.Growth, 5);

    [Theory]
    [InlineData("requirements.life=36M", "months or minutes")]
    [InlineData("requirements.life=36m", "months or minutes")]
    [InlineData("sweep.requirements.life=12M..36M step 12M", "months or minutes")]
    [InlineData("data.rows=1.000", "Write 1000 or 1.")]
    [InlineData("devices.randomReadIops=120.000 IOPS", "thousands or decimals")]
    [InlineData("devices.sequentialRead=7.000 MB/s", "thousands or decimals")]
    [InlineData("devices.price=1.299 €", "thousands or decimals")]
    [InlineData("host.cache=8", "\"8GiB\"")]
    [InlineData("devices.enduranceTbw=1 DWPD", "unit \"DWPD\"")]
    [InlineData("devices.enduranceTbw=600M", "unit \"M\"")]
    [InlineData("devices.dwpd=600TBW", "unit \"TBW\"")]
    [InlineData("devices.randomReadIops=550MB/s", "unit \"MB/s\"")]
    [InlineData("devices.sequentialRead=971K IOPS", "unit \"K IOPS\"")]
    [InlineData("devices.sequentialRead=550Mbps", "bits")]
    [InlineData("devices.capacity=$950", "unit \"$\"")]
    [InlineData("devices.price=$9/month", "unit \"per month\"")]
    [InlineData("requirements.life=600TB", "unit \"TB\"")]
    [InlineData("requirements.growth=5%/m", "unit \"%/m\"")]
    public void A_doubtful_or_unsuitable_figure_is_refused_with_its_cause(string assignment, string cause) =>
        Assert.Contains(cause, Assert.Throws<InputException>(() => Sim.Parse("'seed': 1", assignment)).Message);

    [Fact]
    public void A_saved_result_keeps_the_meaning_that_its_values_had()
    {
        Study saved = Sim.Parse(
            """
            'results': [], 'scenario': { 'sweep': {
                'requirements.life': ['36M'], 'data.rows': ['1.000'], 'host.cache': [8], 'devices.dwpd': ['50%'] } }
            """
        );
        Scenario point = Assert.Single(saved.Points);

        Assert.Equal((2160, 1, 8), (point.Requirements.Life!.Value.Seconds, point.Data.Rows, point.Host.Cache));
    }

    [Fact]
    public void A_resolved_scenario_has_nothing_doubtful_in_it()
    {
        string resolved = Resolved(
            "'host': { 'cache': '8B' }, 'requirements': { 'life': '36min', 'rate': 1.125 }",
            "devices.enduranceTbw=6e14"
        );

        Assert.Equal(resolved, Study.Parse(resolved).Resolved().ToJsonString());
    }

    [Fact]
    public void The_warranty_is_the_period_of_dwpd_and_other_lines_of_a_datasheet_are_noted()
    {
        Case one = Sim.Parse(
            "'devices': { 'type': 'nvme-ssd', 'dwpd': 2, 'warranty': '3 years', 'nand': 'QLC', 'power': '25W' }"
        ).Cases[0];

        Assert.Equal(2 * 1000 * 365 * 3, one.Spec.Device.Endurance(1000));
        Assert.Contains(one.Warnings, note => note.Contains("not modelled: nand, power.", StringComparison.Ordinal));
    }

    [Theory]
    [InlineData("'devices': { 'type': 'simple', 'price': 950 }", "950 USD")]
    [InlineData("'devices': { 'type': 'simple', 'price': '€900' }, 'prices': { 'server': 50 }", "950 EUR")]
    [InlineData("'devices': { 'type': 'simple', 'price': '$950' }, 'prices': { 'currency': 'cad' }", "950 CAD")]
    [InlineData("'devices': 'simple', 'sweep': { 'devices.price': ['£950', '£990'] }", "950 GBP")]
    public void A_cost_is_shown_and_saved_in_the_currency_of_the_prices(string prices, string cost)
    {
        using var shell = new Shell();
        string scenario = shell.Scenario($"{Priced}, {prices}");
        string saved = shell.Write("result.json", Shell.Run("size", scenario, "-f", "json").Out);

        Assert.Contains(cost, Shell.Run("size", scenario).Out);
        Assert.Contains(cost, Shell.Run("report", saved).Out);
        Assert.Equal(cost[^3..], (string?)JsonNode.Parse(File.ReadAllText(saved))!["scenario"]!["prices"]!["currency"]);
    }

    [Theory]
    [InlineData("'devices': { 'type': 'simple', 'price': '€9' }, 'prices': { 'core': '$5' }")]
    [InlineData("'prices': { 'currency': 'EUR', 'core': '£5' }")]
    [InlineData("'devices': 'ebs-gp3', 'prices': { 'core': '€5' }")]
    [InlineData("'sweep': { 'devices.price': ['£5', '€5'] }")]
    public void Two_currencies_are_refused(string body) =>
        Assert.Contains("A scenario has one currency", Assert.Throws<InputException>(() => Sim.Parse(body)).Message);

    private static string Resolved(string body, string assignment) =>
        Sim.Parse(body, assignment).Resolved().ToJsonString();
}
