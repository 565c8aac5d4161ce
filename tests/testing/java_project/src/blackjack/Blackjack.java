package blackjack;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A right engine, which the tests break in one place at a time. */
public class Blackjack implements BlackjackEngine {
    private final Random random;
    private final int decks;
    private List<Card> deck = new ArrayList<>();
    private List<Card> player = new ArrayList<>(), dealer = new ArrayList<>();
    private int account = 200;
    private int bet = 5, stake, status;

    public Blackjack(Random random, int decks) {
        insist(decks >= 1);
        this.random = random;
        this.decks = decks;
    }

    public int getNumberOfDecks() { return decks; }

    public void createAndShuffleGameDeck() {
        insist(status != GAME_IN_PROGRESS);
        newDeck();
    }

    private void newDeck() {
        deck = new ArrayList<>();
        for (int pack = 0; pack < decks; pack++)
            for (CardSuit suit : CardSuit.values())
                for (CardValue value : CardValue.values()) deck.add(new Card(value, suit));
        Collections.shuffle(deck, random);
    }

    public Card[] getGameDeck() { return deck.toArray(new Card[0]); }

    public void deal() {
        insist(bet <= account);
        newDeck();
        player = new ArrayList<>();
        dealer = new ArrayList<>();
        for (int round = 0; round < 2; round++) {
            player.add(deck.remove(0));
            dealer.add(deck.remove(0));
        }
        dealer.get(0).setFaceDown();
        stake = bet;
        account -= stake;
        status = GAME_IN_PROGRESS;
    }

    public Card[] getPlayerCards() { return player.toArray(new Card[0]); }
    public int[] getPlayerCardsTotal() { return totals(player); }
    public int getPlayerCardsEvaluation() { return evaluation(player); }
    public Card[] getDealerCards() { return dealer.toArray(new Card[0]); }
    public int[] getDealerCardsTotal() { return totals(dealer); }
    public int getDealerCardsEvaluation() { return evaluation(dealer); }

    public void playerHit() {
        insist(status == GAME_IN_PROGRESS);
        player.add(deck.get(0));
        deck.remove(0);
        if (best(player) > 21) status = DEALER_WON;
    }

    public void playerStand() {
        insist(GAME_IN_PROGRESS == status);
        dealer.get(0).setFaceUp();
        while (best(dealer) < 16) { dealer.add(deck.remove(0)); }
        int mine = best(player), theirs = best(dealer);
        status = theirs > 21 || mine > theirs ? PLAYER_WON : mine == theirs ? DRAW : DEALER_WON;
        if (status == PLAYER_WON) account += 2 * stake;
        if (status == DRAW) account += stake;
    }

    public void setBetAmount(int amount) { insist(amount >= 1); bet = amount; }
    public int getBetAmount() { return bet; }
    public void setAccountAmount(int amount) { insist(amount >= 0); account = amount; }
    public int getAccountAmount() { return account; }
    public int getGameStatus() { return status; }

    private static int[] totals(List<Card> cards) {
        int low = 0;
        boolean hasAce = false;
        for (Card card : cards) {
            low += card.getValue().getIntValue();
            hasAce |= card.getValue() == CardValue.Ace;
        }
        if (low > 21) return null;
        return hasAce && low <= 11 ? new int[] {low, low + 10} : new int[] {low};
    }

    private static int best(List<Card> cards) {
        int[] totals = totals(cards);
        return totals == null ? 22 : totals[totals.length - 1];
    }

    private static int evaluation(List<Card> cards) {
        if (best(cards) == 21) return cards.size() == 2 ? BLACKJACK : HAS_21;
        return best(cards) < 21 ? LESS_THAN_21 : BUST;
    }

    private static void insist(boolean isAllowed) {
        if (!isAllowed) throw new IllegalStateException("not now");
    }
}
