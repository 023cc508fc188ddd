using System.Globalization;
using IndexSim.Studies.Reading;

namespace IndexSim.Tests;

/// <summary>The command line has no culture, but a program that uses the library may.</summary>
public class CultureTests
{
    [Theory]
    [InlineData("'data': { 'rows': '8B' }, 'run': { 'scale': 1 }", "100,000,000")]
    [InlineData("'sweep': { 'seed': '1..20000' }", "20,000")]
    [InlineData(
        "'data': { 'rows': '40k' }, 'engines': 'raw', 'workload': { 'rate': '90M', 'theta': '0.5' }, 'run': "
            + "{ 'scale': 2000, 'operations': '1M' }",
        "Scale 2,000"
    )]
    public void Results_and_messages_are_the_same_with_a_decimal_comma(string body, string figure)
    {
        var comma = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        comma.NumberFormat = new NumberFormatInfo
        {
            NumberDecimalSeparator = ",",
            NumberGroupSeparator = ".",
            PercentSymbol = "pc",
            NegativeSign = "\u2212",
        };
        string usual = Outcome(body);
        using var restore = new InvariantCulture();
        CultureInfo.CurrentCulture = comma;

        Assert.Contains(figure, usual);
        Assert.Equal(usual, Outcome(body));
        Assert.Same(comma, CultureInfo.CurrentCulture);
    }

    private static string Outcome(string body)
    {
        try
        {
            return Sim.Parse(body).Run(jobs: 2).ToJson().ToJsonString();
        }
        catch (InputException refusal)
        {
            return refusal.Message;
        }
    }
}
