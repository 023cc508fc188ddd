using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Scenarios;

/// <summary>Settles a scenario's one currency. Prices in two cannot be added, for want of an exchange rate.</summary>
internal static class CurrencyChoice
{
    /// <summary>Reports each price that is in another currency than the one that it returns.</summary>
    /// <param name="binder">Has bound every price.</param>
    /// <param name="stated">The value of <c>prices.currency</c>, if there is one.</param>
    public static string Settle(Binder binder, Node? stated)
    {
        List<Mention> mentions = [.. binder.PricesGiven.Select(MentionIn).OfType<Mention>()];
        if (stated is { IsScalar: true } && !string.IsNullOrWhiteSpace(stated.Text))
        {
            mentions.Insert(0, new Mention(stated, "prices.currency", Money.Currencies(stated.Text)));
        }

        // What the user wrote decides before a preset does, and a code before a sign that several currencies share.
        Mention? first = mentions.MinBy(mention => (mention.Value.Origin.IsPreset, mention.Currencies.Length));
        string currency = first?.Currencies[0] ?? Money.UsualCurrency;
        foreach (Mention other in mentions.Where(mention => !mention.Currencies.Contains(currency)))
        {
            string remedy = other.Value.Origin.IsPreset ? $"Set this key in {currency}." : "Convert one of them.";
            binder.Report(
                other.Value,
                other.Path,
                $"This price is in {other.Currencies[0]}, but {first!.Path} is in {currency}. "
                    + $"A scenario has one currency. {remedy}"
            );
        }

        return currency;
    }

    // The catalogue's prices are in US dollars.
    private static Mention? MentionIn((Node Value, string Path) price)
    {
        string? mark = price.Value.Origin.IsPreset ? "USD" : Money.MarkIn(price.Value.Text);
        return mark is null ? null : new Mention(price.Value, price.Path, Money.Currencies(mark));
    }

    private sealed record Mention(Node Value, string Path, string[] Currencies);
}
